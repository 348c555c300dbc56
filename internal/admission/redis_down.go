package admission

// RedisDown reports whether the gateway has Redis, and is doing without it.
func (g *Guard) RedisDown() bool { return g.redis != nil && g.redis.Down() }
