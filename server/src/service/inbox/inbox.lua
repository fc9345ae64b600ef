-- One trip to a tenant's inbox. It first takes out a batch of asks whose time is up.
-- The reply is a status, the latest position, some texts, how many asks there are, and how many it
-- has added, expired and otherwise taken out.
--
-- `totals` holds the position and the sizes. By decision id, `asks` holds each ask, `rows` its call
-- and size, `order` its position and `expiry` its end. `calls` holds each row, sorted, so that asks
-- are found by session or by call. `changes` holds the latest changes, oldest first.
local totals_key, asks_key, rows_key, order_key, expiry_key, calls_key, changes_key = unpack(KEYS)
local action, now, channel, tenant = ARGV[1], tonumber(ARGV[2]), ARGV[3], ARGV[4]

local BATCH = 250
-- A replica that falls further behind than this starts afresh.
local CHANGES_MS, CHANGES_BYTES = 60000, 16 * 1024 * 1024
local added, expired, removed = 0, 0, 0

-- Lua would write a large number with an exponent.
local function digits(number)
  return string.format('%d', number)
end

local function total(field)
  return tonumber(redis.call('HGET', totals_key, field)) or 0
end

local function keep_for(key, milliseconds)
  if redis.call('PTTL', key) < milliseconds then
    redis.call('PEXPIRE', key, digits(milliseconds))
  end
end

-- Positions start from the clock, so that an inbox that was lost never uses the same ones again.
local function position()
  if total('position') == 0 then
    local time = redis.call('TIME')
    redis.call('HSET', totals_key, 'position', digits(time[1] * 1000000 + time[2]))
    redis.call('DEL', asks_key, rows_key, order_key, expiry_key, calls_key, changes_key)
  end
  keep_for(totals_key, CHANGES_MS)
  return total('position')
end

-- Logs a change, and returns its position. An entry is its time, its kind, an id and a text.
local function log(kind, id, text)
  if redis.call('EXISTS', changes_key) == 0 then
    redis.call('HSET', totals_key, 'change_bytes', 0)
  end
  local entry = digits(now) .. ' ' .. kind .. ' ' .. id .. ' ' .. text
  redis.call('RPUSH', changes_key, entry)
  redis.call('PEXPIRE', changes_key, CHANGES_MS)
  local bytes = redis.call('HINCRBY', totals_key, 'change_bytes', #entry)
  for _ = 1, BATCH do
    local oldest = redis.call('LINDEX', changes_key, 0)
    if not oldest or (bytes <= CHANGES_BYTES and tonumber(oldest:match('^%d+')) > now - CHANGES_MS) then
      break
    end
    redis.call('LPOP', changes_key)
    bytes = redis.call('HINCRBY', totals_key, 'change_bytes', -#oldest)
  end
  return redis.call('HINCRBY', totals_key, 'position', 1)
end

-- A row is the session's hash, the call's key, the decision id, the ask's size and the session.
local function read_row(row)
  return row:match('^%x+ %x+ (%x+) (%d+) (.*)$')
end

local function take_out(id, ending)
  local row = redis.call('HGET', rows_key, id)
  redis.call('HDEL', asks_key, id)
  redis.call('HDEL', rows_key, id)
  redis.call('ZREM', order_key, id)
  redis.call('ZREM', expiry_key, id)
  if row then
    local _, bytes, session = read_row(row)
    redis.call('ZREM', calls_key, row)
    redis.call('HINCRBY', totals_key, 'bytes', -bytes)
    log(ending, id, session)
  end
end

local function rows_starting_with(prefix)
  return redis.call('ZRANGEBYLEX', calls_key, '[' .. prefix, '(' .. prefix .. '~', 'LIMIT', 0, BATCH)
end

local actions = {}

function actions.sweep()
  return 'ok', {}
end

function actions.put(prefix, row, ask, expires, max_asks, max_bytes)
  local earlier = rows_starting_with(prefix)[1]
  if earlier then
    return 'ok', { (read_row(earlier)) }
  end
  position()
  local id, bytes = read_row(row)
  if redis.call('ZCARD', order_key) >= tonumber(max_asks) then
    return 'too many', {}
  elseif total('bytes') + bytes > tonumber(max_bytes) then
    return 'no room', {}
  end
  redis.call('HSET', asks_key, id, ask)
  redis.call('HSET', rows_key, id, row)
  redis.call('ZADD', calls_key, 0, row)
  redis.call('ZADD', expiry_key, expires, id)
  redis.call('ZADD', order_key, digits(log('added', id, ask)), id)
  redis.call('HINCRBY', totals_key, 'bytes', bytes)
  -- All but the changes expire together, and late enough for a waiter to hear that its ask has.
  local keep = math.max(expires - now + CHANGES_MS, redis.call('PTTL', totals_key))
  for _, key in ipairs({ totals_key, asks_key, rows_key, order_key, expiry_key, calls_key }) do
    keep_for(key, keep)
  end
  added = 1
  return 'ok', { id }
end

-- Takes out the ask with this id, or with none a batch, if their rows start with the prefix.
function actions.remove(prefix, id, ending)
  local rows = id == '' and rows_starting_with(prefix) or { redis.call('HGET', rows_key, id) }
  for _, row in ipairs(rows) do
    if row and row:sub(1, #prefix) == prefix then
      redis.call('ZREM', calls_key, row)
      take_out((read_row(row)), ending)
      removed = removed + 1
    end
  end
  return removed == BATCH and 'more' or 'ok', {}
end

-- Gives when an ask expires, if it is there.
function actions.find(prefix, id)
  local row, expires = redis.call('HGET', rows_key, id), redis.call('ZSCORE', expiry_key, id)
  if row and expires and row:sub(1, #prefix) == prefix then
    return 'ok', { digits(tonumber(expires)) }
  end
  return 'ok', {}
end

-- Gives asks in order. If there are more, the last text is the position that they come after.
function actions.page(after, up_to, count, max_bytes)
  local found = redis.call('ZRANGEBYSCORE', order_key, '(' .. after, up_to, 'WITHSCORES', 'LIMIT', 0, count + 1)
  local asks, bytes = {}, 0
  for place = 1, #found, 2 do
    if place > 2 * count or bytes >= tonumber(max_bytes) then
      table.insert(asks, digits(tonumber(found[place - 1])))
      return 'more', asks
    end
    local ask = redis.call('HGET', asks_key, found[place])
    if ask then
      table.insert(asks, ask)
      bytes = bytes + #ask
    end
  end
  return 'ok', asks
end

-- Gives a batch of the changes after a position, unless the first of them is gone.
function actions.changes(after, max_bytes)
  local behind = position() - after
  if behind < 0 or behind > redis.call('LLEN', changes_key) then
    return 'lost', {}
  end
  local entries, bytes = {}, 0
  while #entries < math.min(behind, 4 * BATCH) and bytes < tonumber(max_bytes) do
    local entry = redis.call('LINDEX', changes_key, #entries - behind)
    table.insert(entries, entry)
    bytes = bytes + #entry
  end
  return 'ok', entries
end

-- Asks whose totals are gone are lost with them.
if redis.call('EXISTS', totals_key) == 0 and redis.call('EXISTS', rows_key) == 1 then
  position()
end
for _, id in ipairs(redis.call('ZRANGEBYSCORE', expiry_key, '-inf', digits(now), 'LIMIT', 0, BATCH)) do
  take_out(id, 'expired')
  expired = expired + 1
end
local status, texts = 'again', {}
if expired < BATCH then
  status, texts = actions[action](unpack(ARGV, 5))
end
if added + expired + removed > 0 then
  -- Replicas also look by themselves, so a user who may not publish only makes them slower.
  redis.pcall('PUBLISH', channel, tenant)
end
return { status, total('position'), texts, redis.call('ZCARD', order_key), added, expired, removed }
