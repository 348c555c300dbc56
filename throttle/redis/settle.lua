-- Charges each key's token bucket, on this server's clock, and returns its room and pace.
-- A charge always succeeds and may leave the room below zero. A gateway waits that out before it uses its lease,
-- so gateways are served in turn and a flood on one cannot starve another.
local clock = redis.call('TIME')
local now = clock[1] + clock[2] / 1e6
local reply = {}

for i, key in ipairs(KEYS) do
  local function argument(n) return tonumber(ARGV[(i - 1) * 6 + n]) end
  local rate, size, period = argument(1), argument(2), argument(3)
  local at_most, charge, passed = argument(4), argument(5), argument(6)

  local saved = redis.call('HMGET', key, 'free', 'at', 'began', 'current', 'previous')
  local function field(n, default) return tonumber(saved[n]) or default end

  -- Room is saved as a part of the size, and debt as seconds, so that a change of limit neither refills nor locks out.
  local function unit(amount) return amount < 0 and rate or size end
  local free = field(1, 1)
  local room = free * unit(free) + math.max(0, now - field(2, now)) * rate
  room = math.min(room, size, at_most) - charge

  local began, current, previous = field(3, now), field(4, 0), field(5, 0)
  if now < began or now >= began + 2 * period then
    began, current, previous = now, 0, 0
  elseif now >= began + period then
    began, current, previous = began + period, 0, current
  end
  current = current + passed

  redis.call('HSET', key, 'free', room / unit(room), 'at', now,
    'began', began, 'current', current, 'previous', previous)
  redis.call('EXPIRE', key, math.ceil(math.max((size - room) / rate, 2 * period)))

  -- Redis would cut numbers to integers.
  table.insert(reply, tostring(room))
  table.insert(reply, tostring(math.max(current, previous) / (rate * period)))
end
return reply
