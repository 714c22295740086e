/* Runs its argument as SQL, and prints the rows. */
#include <stdio.h>

int sqlite3_open(const char *, void **);
int sqlite3_exec(void *, const char *, int (*)(void *, int, char **, char **), void *, char **);
int sqlite3_close(void *);

static int print_row(void *unused, int count, char **values, char **names) {
  for (int i = 0; i < count; i++) printf("%s%c", values[i] ? values[i] : "NULL", i + 1 < count ? '|' : '\n');
  return 0;
}

int main(int argc, char **argv) {
  void *db;
  char *error = "cannot open";
  if (sqlite3_open(":memory:", &db) || sqlite3_exec(db, argv[1], print_row, NULL, &error)) {
    fprintf(stderr, "%s\n", error);
    return 1;
  }
  return sqlite3_close(db);
}
