(define (gcd a b)
  (if (= b 0) a (gcd b (% a b))))

(define (factorial n)
  (if (< n 2) 1 (* n (factorial (- n 1)))))

; The builder sees that this is `y`.
(define (second x y)
  (- (+ x y) x))

(define (start)
  (print (gcd 1071 462))
  (print (factorial (* 2 5)))
  (print (second 1 (* 6 7))))
