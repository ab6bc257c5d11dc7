; expect: sat --engine quantified,spacer
; A premise with a quantifier: a sum of positive elements is no less than their number.
(set-logic HORN)
(declare-fun add (Int Int Int (Array Int Int)) Bool)
(assert (forall ((a (Array Int Int)) (n Int))
  (=> (forall ((q Int)) (=> (and (<= 0 q) (< q n)) (> (select a q) 0))) (add 0 n 0 a))))
(assert (forall ((a (Array Int Int)) (i Int) (n Int) (s Int))
  (=> (and (add i n s a) (< i n)) (add (+ i 1) n (+ s (select a i)) a))))
(assert (forall ((a (Array Int Int)) (i Int) (n Int) (s Int))
  (=> (and (add i n s a) (< s i)) false)))
(check-sat)
