; expect: unsat --engine explicit
; Two threads test a lock and set it in separate steps. The last rule is the step of any further thread.
(set-logic HORN)
(declare-fun Inv (Int (Array Int Int) Int Int) Bool)
(assert (Inv 7 ((as const (Array Int Int)) 0) 0 0))
(assert (forall ((l Int) (a (Array Int Int)) (p Int) (q Int)) (=> (Inv l a p q) (Inv l a q p))))
(assert (forall ((l Int) (a (Array Int Int)) (q Int)) (=> (and (Inv l a 0 q) (= (select a l) 0)) (Inv l a 1 q))))
(assert (forall ((l Int) (a (Array Int Int)) (q Int)) (=> (Inv l a 1 q) (Inv l (store a l 1) 2 q))))
(assert (forall ((l Int) (a (Array Int Int))) (=> (Inv l a 2 2) false)))
(assert (forall ((l Int) (a (Array Int Int)) (p Int) (q Int))
  (=> (and (Inv l a p q) (Inv l a 1 q) (Inv l a p 1)) (Inv l (store a l 1) p q))))
(check-sat)
