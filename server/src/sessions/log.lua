-- One trip to a session's log: append an entry, and read those that the replica has not seen.
-- It knows nothing of what entries mean. Each starts with a mark that no other has.
local secret_key, index_key, log_key = KEYS[1], KEYS[2], KEYS[3]
local secret, action, idle, limit, seen, mark, snapshot, entry = unpack(ARGV)

-- The first replica to come sets the tenant's hash key, and the others learn it here.
local agreed = redis.call('GET', secret_key)
if not agreed then
  redis.call('SET', secret_key, secret, 'PX', idle)
elseif agreed ~= secret then
  return { 'rekey', 0, { agreed } }
end

if action == 'end' then
  redis.call('UNLINK', log_key)
  redis.call('ZREM', index_key, log_key)
  return { 'absent', 0, {} }
end

local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)

if redis.call('EXISTS', log_key) == 0 then
  if action ~= 'start' then
    return { 'absent', 0, {} }
  end
  -- The index holds the tenant's sessions by when they expire.
  if redis.call('ZCOUNT', index_key, now, '+inf') >= tonumber(limit) then
    return { 'full', 0, {} }
  end
end

-- The replica reads on only if its last entry is where it left it. If not, the log was compacted,
-- ended or lost since, and it reads from the start.
local first = tonumber(seen)
local last_seen = first > 0 and redis.call('LINDEX', log_key, first - 1)
if not last_seen or string.sub(last_seen, 1, #mark) ~= mark then
  first = 0
elseif snapshot ~= '' then
  redis.call('LSET', log_key, first - 1, snapshot)
  redis.call('LTRIM', log_key, first - 1, -1)
  first = 1
end

local last = -1
if action ~= 'read' then
  -- An entry that is sent again, because its reply was lost, is not added twice.
  last = redis.call('LPOS', log_key, entry, 'RANK', -1, 'MAXLEN', 256)
    or redis.call('RPUSH', log_key, entry) - 1
  redis.call('ZADD', index_key, now + idle, log_key)
  -- Only after the append: a full store refuses a script's writes only until one has gone through.
  if last == 0 then
    local expired = math.min(redis.call('ZCOUNT', index_key, '-inf', now - 1), 100)
    redis.call('ZPOPMIN', index_key, expired)
  end
  redis.call('PEXPIRE', log_key, idle)
  -- These must outlast every session of the tenant, and another replica's may be given longer.
  for _, key in ipairs({ secret_key, index_key }) do
    if redis.call('PTTL', key) < tonumber(idle) then
      redis.call('PEXPIRE', key, idle)
    end
  end
end
return { 'entries', first, redis.call('LRANGE', log_key, first, last) }
