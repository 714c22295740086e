// Prints what exceptions, destructors and coroutines do, in the order that they do it.
#include <coroutine>
#include <cstdio>
#include <deque>
#include <exception>
#include <map>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <variant>
#include <vector>

struct Scope {
  std::string name;
  explicit Scope(std::string name) : name(std::move(name)) {}
  ~Scope() { std::printf("leave %s, %d in flight\n", name.c_str(), std::uncaught_exceptions()); }
};

// A coroutine that yields values, and hands any exception to whoever resumed it.
template <class T> struct Generator {
  struct promise_type {
    std::optional<T> value;
    std::exception_ptr error;
    Generator get_return_object() { return Generator{Handle::from_promise(*this)}; }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    std::suspend_always yield_value(T next) {
      value = std::move(next);
      return {};
    }
    void return_void() {}
    void unhandled_exception() { error = std::current_exception(); }
  };
  using Handle = std::coroutine_handle<promise_type>;

  Handle handle;
  explicit Generator(Handle handle) : handle(handle) {}
  Generator(Generator &&other) : handle(std::exchange(other.handle, {})) {}
  ~Generator() {
    if (handle) handle.destroy();
  }
  std::optional<T> next() {
    handle.resume();
    if (handle.promise().error) std::rethrow_exception(handle.promise().error);
    return std::exchange(handle.promise().value, {});
  }
};

// A coroutine that another awaits. Each transfers control straight to the other.
struct Task {
  struct promise_type {
    long value = 0;
    std::exception_ptr error;
    std::coroutine_handle<> waiter = std::noop_coroutine();
    struct WakeWaiter : std::suspend_always {
      std::coroutine_handle<> await_suspend(std::coroutine_handle<promise_type> done) noexcept {
        return done.promise().waiter;
      }
    };
    Task get_return_object() { return Task{Handle::from_promise(*this)}; }
    std::suspend_always initial_suspend() { return {}; }
    WakeWaiter final_suspend() noexcept { return {}; }
    void return_value(long result) { value = result; }
    void unhandled_exception() { error = std::current_exception(); }
  };
  using Handle = std::coroutine_handle<promise_type>;

  Handle handle;
  explicit Task(Handle handle) : handle(handle) {}
  Task(Task &&other) : handle(std::exchange(other.handle, {})) {}
  ~Task() {
    if (handle) handle.destroy();
  }
  bool await_ready() { return false; }
  Handle await_suspend(std::coroutine_handle<> waiter) {
    handle.promise().waiter = waiter;
    return handle;
  }
  long await_resume() {
    if (handle.promise().error) std::rethrow_exception(handle.promise().error);
    return handle.promise().value;
  }
};

static std::deque<std::coroutine_handle<>> ready;

// Lets the other tasks run.
struct Pause : std::suspend_always {
  void await_suspend(std::coroutine_handle<> paused) { ready.push_back(paused); }
};

struct Point {
  char tag;
  short x;
  long y;
};

static Generator<Point> walk(int steps) {
  Scope scope("walk");
  Point at{'a', 1, 1};
  for (int step = 0; step < steps; step++) {
    Point before = at;
    co_yield at;
    at = {static_cast<char>(before.tag + 1), static_cast<short>(before.y % 97), before.x + 3 * before.y};
    if (at.y > 5000) throw std::overflow_error("too far at step " + std::to_string(step));
  }
}

using Token = std::variant<long, std::string>;

static Generator<Token> tokens(std::string text) {
  for (size_t start = 0, end; start < text.size(); start = end + 1) {
    end = std::min(text.find(' ', start), text.size());
    Token token = text.substr(start, end - start);
    try {
      token = std::stol(std::get<std::string>(token));
    } catch (const std::invalid_argument &) {
    }
    co_yield token;
  }
}

static Task collatz(long number, int depth) {
  Scope scope("collatz " + std::to_string(number));
  if (number == 1) co_return 0;
  if (depth == 0) throw number;
  co_await Pause{};
  co_return 1 + co_await collatz(number % 2 ? 3 * number + 1 : number / 2, depth - 1);
}

static Task report(long start) {
  long steps = -1;
  try {
    steps = co_await collatz(start, 9);
  } catch (long reached) {
    std::printf("%ld got as far as %ld\n", start, reached);
  }
  co_return steps;
}

// What is stored before each throw must be there in each handler.
static int descend(int depth, int &total) {
  auto scope = std::make_unique<Scope>("depth " + std::to_string(depth));
  int stage = 1;
  try {
    total += depth;
    if (depth == 0) throw std::runtime_error("bottom");
    stage = 2;
    stage = descend(depth - 1, total);
  } catch (const std::runtime_error &error) {
    std::printf("caught %s at stage %d\n", error.what(), stage);
    if (depth % 3 == 0) throw;
    if (depth % 3 == 1) throw Point{'z', static_cast<short>(stage), total};
  } catch (Point point) {
    stage += point.x + point.y;
  }
  return stage;
}

int main() {
  for (int steps : {3, 40}) {
    try {
      auto points = walk(steps);
      while (auto point = points.next()) std::printf("%c %d %ld\n", point->tag, point->x, point->y);
    } catch (const std::exception &error) {
      std::printf("%s\n", error.what());
    }
  }
  // This one is destroyed while it is suspended.
  std::printf("%ld\n", walk(5).next()->y);

  std::map<std::string, long> sums;
  std::string name;
  for (auto all = tokens("pears 3 4 figs -2 pears 10 plums"); auto token = all.next();) {
    if (auto *number = std::get_if<long>(&*token)) sums[name] += *number;
    else name = std::get<std::string>(*token);
  }
  for (auto &[fruit, sum] : sums) std::printf("%s %ld\n", fruit.c_str(), sum);

  std::vector<Task> tasks;
  for (long start : {6, 7, 16}) ready.push_back(tasks.emplace_back(report(start)).handle);
  for (; !ready.empty(); ready.pop_front()) ready.front().resume();
  for (Task &task : tasks) std::printf("%ld steps\n", task.await_resume());

  for (int depth = 0, total = 0; depth < 5; depth++) {
    try {
      std::printf("stage %d\n", descend(depth, total));
    } catch (...) {
      std::printf("escaped with %d\n", total);
    }
  }
}
