/* Prints floats that LLVM 23 spells in its new ways. Each comes from a table, or goes through a
   builtin, so that clang leaves the arithmetic to the simplifier. It includes no header, so that it
   compiles for any target. */
int printf(const char *, ...);

#define SHOW(type, name, ...)                                             \
  static const type name[] = {__VA_ARGS__};                               \
  static void show_##name(void) {                                         \
    volatile type results[] = {name[0] * name[1], name[1] / name[2],      \
                               name[2] + name[3], name[3] - name[4],      \
                               -name[4],          name[5] * name[0]};     \
    for (int i = 0; i < 6; i++)                                           \
      printf("%La %La\n", (long double)results[i], (long double)name[i]); \
  }

SHOW(float, floats, 0.1f, 3.14159265f, 1e-40f, -__builtin_inff(), 1e30f, __builtin_nanf("5"))
SHOW(double, doubles, 0.1, 3.141592653589793, 1e-310, __builtin_inf(), -0.0, __builtin_nans("1"))
SHOW(long double, longs, 0.1L, 30.0L, 1e-300L, 2.718281828459045235L, -1e300L, -__builtin_nanl(""))

static const int seven[] = {7};

__attribute__((flatten)) int main(void) {
  show_floats();
  show_doubles();
  show_longs();
  printf("%a %d\n", (float)seven[0] * 0.1f, seven[0] * 6);
  return 0;
}
