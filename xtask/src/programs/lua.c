/* Runs its argument as Lua. */
#include <stdio.h>

void *luaL_newstate(void);
void luaL_openlibs(void *);
int luaL_loadstring(void *, const char *);
int lua_pcallk(void *, int, int, int, long, void *);
const char *lua_tolstring(void *, int, size_t *);
void lua_close(void *);

int main(int argc, char **argv) {
  void *lua = luaL_newstate();
  luaL_openlibs(lua);
  int failed = luaL_loadstring(lua, argv[1]) || lua_pcallk(lua, 0, 0, 0, 0, NULL);
  if (failed) fprintf(stderr, "%s\n", lua_tolstring(lua, -1, NULL));
  lua_close(lua);
  return failed;
}
