package throttle

import "testing"

func TestKeysAreLimitedApartInBoundedMemory(t *testing.T) {
	k := NewKeyed[int](Limit{Rate: 1}.WithDefaults())
	const start, second = Time(1e18), Time(1e9)
	passed := 0
	for key := range 2 * maxKeys {
		for range 2 {
			if k.Take(key, start).OK {
				passed++
			}
		}
	}
	if passed != maxKeys+1 || len(k.limiters) != maxKeys || !k.Exhausted(0, start) {
		t.Errorf("%d passed, from %d limiters", passed, len(k.limiters))
	}
	if k.SetLimit(start, Limit{Rate: 2}.WithDefaults()); k.Take(0, start).OK {
		t.Error("a change of limit refilled a key")
	}
	if k.Exhausted(-1, start+2*second) || len(k.limiters) != 1 {
		t.Errorf("after a rest there are %d limiters", len(k.limiters))
	}
}
