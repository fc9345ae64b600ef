-- Ends some of a tenant's sessions, few enough not to hold up the store, and says how many are left.
local index_key = KEYS[1]
local logs = redis.call('ZRANGE', index_key, 0, 249)
if #logs > 0 then
  redis.call('UNLINK', unpack(logs))
  redis.call('ZREM', index_key, unpack(logs))
end
return redis.call('ZCARD', index_key)
