-- Ends a batch of a tenant's sessions, and says how many are left.
local index_key, batch = KEYS[1], ARGV[1]
local logs = redis.call('ZRANGEBYSCORE', index_key, '-inf', '+inf', 'LIMIT', 0, batch)
if #logs > 0 then
  redis.call('UNLINK', unpack(logs))
  redis.call('ZREM', index_key, unpack(logs))
end
return redis.call('ZCARD', index_key)
