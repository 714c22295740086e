-- Calls, tables, strings and sorting, for `cargo xtask effect` to time.
local function fibonacci(n)
  if n < 2 then return n end
  return fibonacci(n - 1) + fibonacci(n - 2)
end

local numbers, words = {}, {}
for i = 1, 100000 do
  numbers[i] = i * 7919 % 100003
  words[i] = string.format("%x", numbers[i])
end
table.sort(numbers, function(a, b) return a > b end)
print(fibonacci(30), numbers[1], select(2, table.concat(words, " "):gsub("%a+", string.upper)))
