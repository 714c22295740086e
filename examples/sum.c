/* What the README cleans up. */
struct range { int low, high; };

int sum(struct range r) {
  int total = 0;
  for (int i = r.low; i < r.high; i++) total += i;
  return total;
}
