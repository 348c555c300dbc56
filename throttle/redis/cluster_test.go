//go:build cluster

package redis

import (
	"fmt"
	"math"
	"net"
	"strings"
	"testing"
	"time"

	goredis "github.com/redis/go-redis/v9"

	"fixvenue/internal/testcert"
	"fixvenue/internal/testredis"
	"fixvenue/throttle"
)

// gateway is a client, one of two, with a budget for the firm under test.
type gateway struct {
	*Budget
	changes chan error
}

func openGateway(t *testing.T, options Options, limit throttle.Limit) gateway {
	changes := make(chan error, 100)
	options.KeyPrefix, options.Gateways = "test:", func() int { return 2 }
	options.OnChange = func(err error) { changes <- err }
	client := Open(options)
	t.Cleanup(func() { expect(t, "close", client.Close(), nil) })
	return gateway{client.Budget("ACME", limit), changes}
}

func openPair(t *testing.T, limit throttle.Limit) (*testredis.Server, [2]gateway) {
	server := testredis.Start(t)
	options := Options{Address: server.Address}
	return server, [2]gateway{openGateway(t, options, limit), openGateway(t, options, limit)}
}

func (g gateway) nextChange(t *testing.T) error {
	t.Helper()
	select {
	case err := <-g.changes:
		return err
	case <-time.After(time.Minute):
		t.Fatal("OnChange was not called")
		return nil
	}
}

func now() throttle.Time { return throttle.Time(time.Now().UnixNano()) }

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("never true: " + what)
		}
	}
}

// offer sends each gateway so many requests a second. It returns how many a second passed, once a first second has
// used up the burst. Requests bear the times that they were due, so a late wake-up does not bunch them.
func offer(pair [2]gateway, rates [2]int) (passed [2]float64) {
	const warmUp, measured = 1000, 3000 // milliseconds
	start := time.Now()
	for ms := range warmUp + measured {
		due := start.Add(time.Duration(ms) * time.Millisecond)
		time.Sleep(time.Until(due))
		for i, g := range pair {
			for range rates[i]*(ms+1)/1000 - rates[i]*ms/1000 {
				if g.Take(throttle.Time(due.UnixNano())).OK && ms >= warmUp {
					passed[i] += 1000.0 / measured
				}
			}
		}
	}
	return passed
}

// expectRates is looser about the split than the total, since a gateway that is slow to ask loses its turn.
func expectRates(t *testing.T, got [2]float64, want [2]float64) {
	t.Helper()
	t.Logf("passed %.0f a second", got)
	near := func(who string, got, want, percent float64) {
		t.Helper()
		if math.Abs(got-want) > want*percent/100 {
			t.Errorf("%s passed %.0f a second, want within %.0f%% of %.0f", who, got, percent, want)
		}
	}
	near("the firm", got[0]+got[1], want[0]+want[1], 5)
	near("the first gateway", got[0], want[0], 20)
	near("the second gateway", got[1], want[1], 20)
}

func TestTwoGatewaysHoldAFirmToItsLimit(t *testing.T) {
	for _, c := range []struct {
		name    string
		limit   throttle.Limit
		offered [2]int
		want    [2]float64
	}{
		{"even floods", firmLimit, [2]int{5000, 5000}, [2]float64{500, 500}},
		{"uneven floods", firmLimit, [2]int{100_000, 1000}, [2]float64{500, 500}},
		{"one gateway alone gets it all", firmLimit, [2]int{5000, 0}, [2]float64{1000, 0}},
		{"a quiet gateway beside a flood", firmLimit, [2]int{100_000, 100}, [2]float64{900, 100}},
		{"uneven and within the limit", firmLimit, [2]int{850, 100}, [2]float64{850, 100}},
		{"a low limit", throttle.Limit{Rate: 40, Burst: 10}, [2]int{1000, 1000}, [2]float64{20, 20}},
		{"a window", throttle.Limit{Algorithm: throttle.SlidingWindow, Rate: 1000}, [2]int{5000, 5000}, [2]float64{500, 500}},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			_, pair := openPair(t, c.limit.WithDefaults())
			expectRates(t, offer(pair, c.offered), c.want)
			expect(t, "changes", len(pair[0].changes)+len(pair[1].changes), 0)
		})
	}
}

func TestGatewaysKeepToTheirSharesWithoutRedisAndRecover(t *testing.T) {
	for name, fault := range map[string]struct{ begin, end func(*testredis.Server) }{
		"killed": {(*testredis.Server).Kill, (*testredis.Server).Restart},
		"paused": {(*testredis.Server).Pause, (*testredis.Server).Resume},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server, pair := openPair(t, firmLimit)
			expectChange := func(down bool) {
				for _, g := range pair {
					expect(t, "failed", g.nextChange(t) != nil, down)
					expect(t, "down", g.client.Down(), down)
				}
			}
			expectRates(t, offer(pair, [2]int{5000, 100}), [2]float64{900, 100})
			fault.begin(server)
			expectRates(t, offer(pair, [2]int{5000, 100}), [2]float64{500, 100})
			expectChange(true)
			fault.end(server)
			expectChange(false)
			expectRates(t, offer(pair, [2]int{5000, 100}), [2]float64{900, 100})
		})
	}
}

func TestUsedCountsEveryGateway(t *testing.T) {
	t.Parallel()
	_, pair := openPair(t, firmLimit)
	offer(pair, [2]int{430, 430})
	if used := pair[0].Used(now()); used < 0.8 || used == 1 {
		t.Errorf("used %.2f at 86%% of the rate", used)
	}
}

// slowLimit refills too slowly to blur a count.
var slowLimit = throttle.Limit{Rate: 1, Burst: 1000}.WithDefaults()

func TestOneGatewayCanUseTheWholeBurst(t *testing.T) {
	_, pair := openPair(t, slowLimit)
	frozen := now()
	passed := drain(pair[0].Budget, frozen)
	if passed < 500 {
		t.Errorf("%d passed without waiting for Redis, want its share of 500", passed)
	}
	eventually(t, "the rest of the burst passes", func() bool {
		passed += drain(pair[0].Budget, frozen)
		return passed >= 990
	})
}

func TestWhatIsSpentReachesOtherGatewaysAcrossAChangeOfLimit(t *testing.T) {
	_, pair := openPair(t, slowLimit)
	pair[0].Spend(now(), 0.9)
	pair[1].SetLimit(now(), throttle.Limit{Rate: 1, Burst: 1_000_000}.WithDefaults())
	eventually(t, "the other gateway hears", func() bool {
		pair[1].Take(now())
		return pair[1].Spent(now()) > 0.8
	})
}

func TestOnlyBusyFirmsReachRedisAndTheirKeysExpire(t *testing.T) {
	server := testredis.Start(t)
	client := openGateway(t, Options{Address: server.Address}, slowLimit).client
	const busy = 2*maxBatch + 1
	for i := range 2 * busy {
		if b := client.Budget(fmt.Sprint(i), slowLimit); i < busy {
			b.Take(now())
		}
	}
	observer := goredis.NewClient(&goredis.Options{Addr: server.Address})
	t.Cleanup(func() { _ = observer.Close() })
	eventually(t, "a key for each busy firm", func() bool { return len(observer.Keys(t.Context(), "test:firm:*").Val()) == busy })
	expect(t, "expires", observer.TTL(t.Context(), "test:firm:0").Val() > 0, true)
	expect(t, "still due", len(client.takeDue()), 0)
}

func TestAnIdleClientReportsARedisThatCannotServeIt(t *testing.T) {
	for want, args := range map[string][]string{
		"NOAUTH": {"--requirepass", "secret"},
		"NOPERM": {"--user", "default", "on", "nopass", "~*", "+@all", "-@scripting"},
	} {
		server := testredis.Start(t, args...)
		err := openGateway(t, Options{Address: server.Address}, firmLimit).nextChange(t)
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), server.Address) {
			t.Errorf("got %v, want %s and the address", err, want)
		}
	}
}

func TestSignsInOverTLS(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	authority, err := testcert.New(t.TempDir())
	must(err)
	serverPair, err := authority.Server()
	must(err)
	clientPair, err := authority.Client("gateway")
	must(err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(err)
	must(listener.Close())
	address := listener.Addr().(*net.TCPAddr)
	testredis.Start(t, "--tls-port", fmt.Sprint(address.Port), "--tls-ca-cert-file", authority.CertFile,
		"--tls-cert-file", serverPair.CertFile, "--tls-key-file", serverPair.KeyFile,
		"--user", "default", "off", "--user", "venue", "on", ">secret", "~test:*", "+@all")
	g := openGateway(t, Options{
		Address: address.String(), TLS: authority.ClientConfig(clientPair), Username: "venue", Password: "secret",
	}, firmLimit)
	must(g.client.settle(t.Context(), nil))
}
