-- One trip to a tenant's logs. A visit to each appends an entry, and reads those that the replica
-- has not seen. The script knows nothing of what entries mean. Each starts with a mark that no
-- other has, and then the most bytes that it adds to the session.
-- The reply is the tenant's hash key and, if the replica had that right, the reply of each visit.
local secret_key = KEYS[4]
local secret, idle, max_sessions, max_bytes, enough_bytes = unpack(ARGV, 1, 5)
local SHARED_KEYS, SHARED_ARGS, VISIT_ARGS = 4, 5, 8

-- The first replica to come sets the tenant's hash key, and the others learn it here.
local agreed = redis.call('GET', secret_key)
if not agreed then
  redis.call('SET', secret_key, secret, 'PX', idle)
elseif agreed ~= secret then
  return { agreed, {} }
end

local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
local has_written = false

-- Forgets a batch of expired sessions, and says whether there were any.
local function forget_expired()
  local expired = redis.call('ZRANGEBYSCORE', index_key, '-inf', now - 1, 'LIMIT', 0, 100)
  for _, key in ipairs(expired) do
    forget(key)
  end
  return #expired > 0
end

-- Whether a session may have so many bytes. The work for one call is bounded.
local function has_room(log_key, bytes)
  for _ = 1, 100 do
    if size_of('total') - size_of(log_key) + bytes <= tonumber(max_bytes) then
      return true
    elseif not forget_expired() then
      break
    end
  end
  return false
end

local function lapsed()
  return redis.call('ZRANGEBYSCORE', lapses_key, '-inf', now, 'LIMIT', 0, 16)
end

-- The reply is a status, the index of the first entry, the entries, the session's size, and where
-- the tenant has no room, its sessions that hold lapsed grants.
local function visit(log_key, action, seen, mark, seen_size, lapse, snapshot, entry, needs_room)
  local is_new = redis.call('EXISTS', log_key) == 0

  if action == 'end' or (is_new and action == 'tidy') then
    forget(log_key)
    return { 'absent', 0, {}, 0, {} }
  elseif is_new and action ~= 'create' then
    return { 'absent', 0, {}, 0, {} }
  elseif is_new and redis.call('ZCOUNT', index_key, now, '+inf') >= tonumber(max_sessions) then
    return { 'too many', 0, {}, 0, {} }
  end

  local function growth(bytes)
    return (struct.unpack('<I4', bytes, #mark + 1))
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

  local entries = redis.call('LRANGE', log_key, first, -1)
  if action == 'read' then
    return { 'entries', first, entries, 0, {} }
  end

  -- Only a replica can measure a session. What it has not seen counts for the most that it could be.
  local size = is_new and 0 or size_of(log_key)
  if first > 0 then
    size = tonumber(seen_size)
    for _, unseen in ipairs(entries) do
      size = size + growth(unseen)
    end
  end

  local status = 'entries'
  if entry ~= '' then
    -- An entry that is sent again, because its reply was lost, is not added twice.
    local place = redis.call('LPOS', log_key, entry, 'RANK', -1, 'MAXLEN', 256)
    if place then
      entries = redis.call('LRANGE', log_key, first, place)
    elseif (is_new or needs_room == '1') and not has_room(log_key, size + growth(entry)) then
      status = 'no room'
      if is_new then
        return { status, 0, {}, 0, lapsed() }
      end
    else
      redis.call('RPUSH', log_key, entry)
      table.insert(entries, entry)
      size = size + growth(entry)
    end
  end
  set_size(log_key, size)

  if action == 'tidy' then
    redis.call('ZREM', lapses_key, log_key)
  elseif lapse ~= '' and status == 'entries' then
    redis.call('ZADD', lapses_key, 'LT', lapse, log_key)
  end

  if action == 'create' or action == 'append' then
    redis.call('ZADD', index_key, now + idle, log_key)
    redis.call('PEXPIRE', log_key, idle)
    -- Only after the append: a full store refuses a script's writes only until one has gone through.
    if is_new then
      forget_expired()
    end
  end
  has_written = true
  return { status, first, entries, size, status == 'no room' and lapsed() or {} }
end

local replies, read_bytes = {}, 0
for number = 1, #KEYS - SHARED_KEYS do
  local last_arg = SHARED_ARGS + number * VISIT_ARGS
  local reply = visit(KEYS[SHARED_KEYS + number], unpack(ARGV, last_arg - VISIT_ARGS + 1, last_arg))
  replies[number] = reply
  for _, entry in ipairs(reply[3]) do
    read_bytes = read_bytes + #entry
  end
  if read_bytes >= tonumber(enough_bytes) then
    break
  end
end

if has_written then
  -- These must outlast every session of the tenant, and another replica's may be given longer.
  local keep = math.max(tonumber(idle), redis.call('PTTL', index_key))
  for _, key in ipairs({ secret_key, index_key, sizes_key, lapses_key }) do
    redis.call('PEXPIRE', key, keep)
  end
end
return { secret, replies }
