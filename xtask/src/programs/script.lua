local sieve, primes = {}, {}
for n = 2, 50000 do
  if not sieve[n] then
    primes[#primes + 1] = n
    for multiple = n * n, 50000, n do sieve[multiple] = true end
  end
end
print(#primes, primes[#primes], table.concat(primes, ",", 1, 20))

local edges = { 0, 1, -1, 7, -7, 63, 64, math.maxinteger, math.mininteger }
for _, a in ipairs(edges) do
  for _, b in ipairs(edges) do
    print(a + b, a * b, a & b, a ~ b, a << b, a >> b, math.ult(a, b), a < b + 0.5, b ~= 0 and a // b, b ~= 0 and a % b)
  end
end
print(string.format("%.17g %a %5.2f %q %x", math.sqrt(2), 0.1, math.pi, 1 / 3, 255), -0.0, 1 / 0, 2 ^ 53, 5.5 % -2)

local counts, words = {}, {}
for word in ("the quick brown fox jumps over the lazy dog "):rep(50):gmatch("%a+") do
  if not counts[word] then words[#words + 1] = word end
  counts[word] = (counts[word] or 0) + 1
end
table.sort(words, function(a, b) return counts[a] > counts[b] or counts[a] == counts[b] and a < b end)
print(table.concat(words, " "), ("f(a(b)c) key=value"):gsub("%b()", string.upper):match("(%w+)=(%w+)"))
print(string.unpack("<i3>I8dz", string.pack("<i3>I8dz", -2, 1 << 40, 1.5, "end")))
print(utf8.char(72, 228, 8364, 128512), utf8.len("häßlich"), tonumber("0x1p4"), tonumber("z", 36))

local function permutations(items, n)
  if n <= 1 then return coroutine.yield(table.concat(items)) end
  for i = 1, n do
    items[n], items[i] = items[i], items[n]
    permutations(items, n - 1)
    items[n], items[i] = items[i], items[n]
  end
end
for order in coroutine.wrap(function() permutations({ 1, 2, 3, 4 }, 4) end) do io.write(order, " ") end

local fibonacci = setmetatable({ 1, 1 }, { __index = function(t, n) t[n] = t[n - 1] + t[n - 2] return t[n] end })
print(fibonacci[90], pcall(error, "oops", 0))
print(pcall(function() return 1 // 0 end))
print(load(string.dump(function(x) return x * 2 + 1 end))(20), load("return +"))

local function tree(depth) return depth == 0 and {} or { tree(depth - 1), tree(depth - 1) } end
local function size(node) return node[1] and 1 + size(node[1]) + size(node[2]) or 1 end
for _, mode in ipairs({ "generational", "incremental" }) do
  collectgarbage(mode)
  local guard <close> = setmetatable({}, { __close = function() print("closed", mode) end })
  for depth = 8, 14 do print(size(tree(depth))) end
end
