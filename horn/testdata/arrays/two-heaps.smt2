; expect: sat --engine houdini
; Two loops, one by index and one by pointer, copy in step and leave equal heaps.
(set-logic HORN)
(declare-fun both (Int Int Int Int (Array Int Int) Int Int Int (Array Int Int)) Bool)
(assert (forall ((a (Array Int Int)) (n Int) (s Int) (t Int))
  (=> true (both 0 n s t a s t n a))))
(assert (forall ((a (Array Int Int)) (b (Array Int Int)) (i Int) (m Int) (n Int) (p Int) (r Int) (s Int) (t Int))
  (=> (and (both i n s t a p r m b) (< i n) (> m 0)) (both (+ i 1) n s t (store a (+ t i) (select a (+ s i))) (+ p 1) (+ r 1) (- m 1) (store b r (select b p))))))
(assert (forall ((a (Array Int Int)) (b (Array Int Int)) (i Int) (m Int) (n Int) (p Int) (r Int) (s Int) (t Int))
  (=> (and (both i n s t a p r m b) (or (>= i n) (<= m 0)) (not (= a b))) false)))
(check-sat)
