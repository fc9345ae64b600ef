-- The start of both scripts: a tenant's tables, and how a session leaves them.
-- The index holds its sessions by when they expire, and `lapses` by when a grant next lapses.
-- `sizes` holds the bytes of each, and their total.
local index_key, sizes_key, lapses_key = KEYS[1], KEYS[2], KEYS[3]

local function size_of(field)
  return tonumber(redis.call('HGET', sizes_key, field)) or 0
end

local function set_size(log_key, bytes)
  local change = bytes - size_of(log_key)
  if change ~= 0 then
    redis.call('HINCRBY', sizes_key, 'total', change)
    redis.call('HSET', sizes_key, log_key, bytes)
  end
end

local function forget(log_key)
  redis.call('UNLINK', log_key)
  redis.call('ZREM', index_key, log_key)
  redis.call('ZREM', lapses_key, log_key)
  set_size(log_key, 0)
  redis.call('HDEL', sizes_key, log_key)
end

