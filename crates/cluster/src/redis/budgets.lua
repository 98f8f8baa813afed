-- The arithmetic of `local/account.rs`, in milliseconds on Redis's clock.
-- KEYS: for each budget, its hash and the sorted set of a window's takes.
-- ARGV: the operation, REPORT_MEMORY, UNREPORTED_SPAN, then the operation's own arguments.

local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
local report_memory, unreported_span = tonumber(ARGV[2]), tonumber(ARGV[3])

local function load(index)
  local account = { key = KEYS[2 * index - 1], takes = KEYS[2 * index] }
  local fields = redis.call('HGETALL', account.key)
  for i = 1, #fields, 2 do
    account[fields[i]] = tonumber(fields[i + 1]) or fields[i + 1]
  end
  return setmetatable(account, {
    __index = { kind = 'reported', limit = 0, step = 0, paused_until = 0, full_at = 0, reported = 0, used = 0, reset_at = 0, span = 0 },
  })
end

local function keep(key, ends_at)
  if redis.call('PTTL', key) < ends_at - now then
    redis.call('PEXPIREAT', key, ends_at)
  end
end

local function save(account, ends_at, ...)
  for _, field in ipairs({ ... }) do
    redis.call('HSET', account.key, field, account[field])
  end
  keep(account.key, math.max(ends_at, now + 1))
end

local function save_reported(account)
  local memory = account.reported > 0 and report_memory or 0
  save(account, account.reset_at + memory, 'kind', 'reported', 'used', 'reset_at', 'span')
end

local function pause(account, ends_at)
  account.paused_until = math.max(account.paused_until, ends_at)
  save(account, account.paused_until, 'paused_until')
end

-- Gives -1 while no limit is known.
local function left(account)
  if account.kind == 'window' then
    return math.max(account.limit - redis.call('ZCOUNT', account.takes, now + 1, '+inf'), 0)
  elseif account.kind == 'steady' then
    return math.max(account.limit - math.ceil(math.max(account.full_at - now, 0) / math.max(account.step, 1)), 0)
  elseif account.reported == 0 then
    return -1
  end
  return math.max(account.reported - (now < account.reset_at and account.used or 0), 0)
end

local function opens_at(account)
  if left(account) ~= 0 then
    return now
  elseif account.kind == 'reported' then
    return account.reset_at
  elseif account.limit == 0 then
    return now + math.max(account.step, 1)
  elseif account.kind == 'window' then
    return tonumber(redis.call('ZRANGE', account.takes, -account.limit, -account.limit, 'WITHSCORES')[2])
  end
  return account.full_at - (account.limit - 1) * math.max(account.step, 1)
end

local function take(account)
  if account.kind == 'window' then
    local ends_at = now + account.step
    redis.call('ZREMRANGEBYSCORE', account.takes, '-inf', now)
    redis.call('ZADD', account.takes, ends_at, now .. ':' .. redis.call('ZCARD', account.takes))
    keep(account.takes, ends_at)
    save(account, ends_at, 'kind', 'limit')
  elseif account.kind == 'steady' then
    account.full_at = math.max(account.full_at, now) + account.step
    save(account, account.full_at, 'kind', 'limit', 'step', 'full_at')
  else
    if now >= account.reset_at then
      account.used = 0
      account.reset_at = now + (account.reported > 0 and account.span or unreported_span)
    end
    account.used = account.used + 1
    save_reported(account)
  end
end

local function observe(account, limit, remaining, reset_after)
  local used, reset_at = math.max(limit - remaining, 0), now + reset_after
  if now >= account.reset_at then
    account.used, account.reset_at = used, reset_at
  elseif account.reported == 0 then
    account.used, account.reset_at = math.max(used, account.used), reset_at
  elseif reset_at + account.span / 2 >= account.reset_at then
    account.used, account.reset_at = math.max(used, account.used), math.max(reset_at, account.reset_at)
  elseif remaining == 0 then
    pause(account, reset_at)
  end
  account.span = used == 1 and reset_after or math.max(account.span, reset_after)
  account.kind, account.reported = 'reported', limit
  save_reported(account)
end

local operation = ARGV[1]
if operation == 'pause' then
  pause(load(1), now + ARGV[4])
elseif operation == 'observe' then
  observe(load(1), math.max(tonumber(ARGV[4]), 1), tonumber(ARGV[5]), tonumber(ARGV[6]))
elseif operation == 'list' then
  local rows = {}
  for i = 1, #KEYS / 2 do
    local account = load(i)
    rows[i] = { left(account), math.max(account.paused_until - now, 0) }
  end
  return rows
else
  local accounts, wait = {}, 0
  for i = 1, #KEYS / 2 do
    local account = load(i)
    account.kind, account.limit, account.step = ARGV[3 * i + 1], tonumber(ARGV[3 * i + 2]), tonumber(ARGV[3 * i + 3])
    wait = math.max(wait, opens_at(account) - now, account.paused_until - now)
    accounts[i] = account
  end
  if operation == 'take' and wait == 0 then
    for _, account in ipairs(accounts) do
      take(account)
    end
  end
  return wait
end
