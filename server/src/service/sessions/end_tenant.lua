-- Ends a batch of a tenant's sessions, and says how many are left.
for _, log_key in ipairs(redis.call('ZRANGEBYSCORE', index_key, '-inf', '+inf', 'LIMIT', 0, ARGV[1])) do
  forget(log_key)
end
return redis.call('ZCARD', index_key)
