; Bicorn certificate, format version 1
;
; Each predicate is defined, and then each clause is negated in a scope of its own.
; The certificate is valid if every query is answered "unsat":
;   z3 FILE        or        cvc5 --incremental FILE
; Program: version1.vimp
(set-logic ALL)

; 1:5 entry of twice
(define-fun entry_twice ((n!1 Int)) Bool
  (= n!1 4))

; 1:30 end of twice
(define-fun exit_twice ((n!1 Int) (return!1 Int)) Bool
  (and (= n!1 4) (and (= n!1 4) (= return!1 8))))

; 4:3 loop in main
(define-fun main_pp3 ((x!1 Int) (n!1 Int)) Bool
  (and (<= 1 x!1) (= (mod x!1 2) 1)))

; 6:3 call of twice in main
(define-fun main_pp6 () Bool
  true)

; from 1:5 entry of twice to 1:30 end of twice
(push 1)
(declare-const n!1 Int)
(assert (entry_twice n!1))
(assert (not (exit_twice n!1 (+ n!1 n!1))))
(check-sat)
(pop 1)

; from 2:5 entry of main to 4:3 loop in main
(push 1)
(declare-const n!1 Int)
(assert (not (main_pp3 1 n!1)))
(check-sat)
(pop 1)

; from 4:3 loop in main to 4:3 loop in main
(push 1)
(declare-const x!1 Int)
(declare-const n!1 Int)
(declare-const product!1 Int)
(assert (main_pp3 x!1 n!1))
(assert (< x!1 n!1))
(assert (not (main_pp3 (+ product!1 2) n!1)))
; product!1 stands for x!1 * x!1
(assert (let ((?0 (* (- 1) x!1)) (?1 (* (- 1) x!1)) (?2 (* (- 1) x!1)) (?3 (* (- 1) x!1))) (and (or (not (or (= x!1 0) (= x!1 0))) (= product!1 0)) (or (not (and (<= 1 x!1) (<= 1 x!1))) (<= (+ x!1 x!1 (- 1)) product!1)) (or (not (and (<= 1 x!1) (<= 1 ?0))) (<= (+ x!1 ?0 (- 1)) (* (- 1) product!1))) (or (not (and (<= 1 ?1) (<= 1 x!1))) (<= (+ ?1 x!1 (- 1)) (* (- 1) product!1))) (or (not (and (<= 1 ?2) (<= 1 ?3))) (<= (+ ?2 ?3 (- 1)) product!1))))) ; lemma: sign
(assert (let ((?0 (+ x!1 (- 1))) (?1 (+ x!1 (- 1))) (?2 (+ x!1 x!1 (- 1)))) (and (or (not (or (and (<= 0 ?0) (<= 0 ?1)) (and (<= ?0 0) (<= ?1 0)))) (<= ?2 product!1)) (or (not (or (and (<= 0 ?0) (<= ?1 0)) (and (<= ?0 0) (<= 0 ?1)))) (<= product!1 ?2))))) ; lemma: tangent
(assert (or (not (and (= (mod x!1 2) 1) (= (mod x!1 2) 1))) (= (mod product!1 2) 1))) ; lemma: residue
(check-sat)
(pop 1)

; from 4:3 loop in main to 6:3 call of twice in main
(push 1)
(declare-const x!1 Int)
(declare-const n!1 Int)
(assert (main_pp3 x!1 n!1))
(assert (<= n!1 x!1))
(assert (not main_pp6))
(check-sat)
(pop 1)

; from 6:3 call of twice in main to 1:5 entry of twice
(push 1)
(assert main_pp6)
(assert (not (entry_twice 4)))
(check-sat)
(pop 1)

; 5:3 the check of the divisor in x % 2 holds
(push 1)
(declare-const x!1 Int)
(declare-const n!1 Int)
(assert (main_pp3 x!1 n!1))
(assert false)
(check-sat)
(pop 1)

; 5:3 the check x % 2 == 1 holds
(push 1)
(declare-const x!1 Int)
(declare-const n!1 Int)
(assert (main_pp3 x!1 n!1))
(assert (and (<= n!1 x!1) (not (= (ite (<= 0 x!1) (mod x!1 2) (* (- 1) (mod (* (- 1) x!1) 2))) 1))))
(check-sat)
(pop 1)

; 7:3 the check y == 8 holds
(push 1)
(declare-const twice_result!1 Int)
(assert main_pp6)
(assert (exit_twice 4 twice_result!1))
(assert (not (= twice_result!1 8)))
(check-sat)
(pop 1)
