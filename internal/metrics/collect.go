package metrics

import (
	"math"
	"strconv"

	"github.com/prometheus/client_golang/prometheus"

	"fixvenue/book"
	"fixvenue/standby"
)

var (
	buildInfo   = gauge("build_info", "Always 1.", "node", "version", "commit")
	certificate = gauge("certificate_expiry_timestamp_seconds", "When a certificate of the venue's own expires.", "use")
	diskFree    = gauge("disk_free_bytes", "Space that the venue can still use on data_dir's file system.")
	diskSize    = gauge("disk_size_bytes", "The size of data_dir's file system.")

	connections = gauge("connections", "Connections to the FIX port, logged on or not.")
	instruments = gauge("instruments", "Instruments by trading state.", "state")

	engineActive   = gauge("engine_active", "1 for the engine that publishes, and 0 for a standby.", engineLabels...)
	engineEpoch    = gauge("engine_epoch", "The shard's epoch, which rises with each cutover.", engineLabels...)
	engineLag      = gauge("engine_lag_seconds", "How long after its time the engine applies a tick.", engineLabels...)
	engineWaiting  = gauge("engine_unpublished_events", "Events that the engine has made and not yet seen published.", engineLabels...)
	engineOrders   = gauge("engine_orders", "Orders in the book's memory, open or remembered.", engineLabels...)
	engineDiverged = gauge("engine_diverged", "1 once the engine has stopped because the published events are not its own.", engineLabels...)
	engineCommands = counter("engine_commands_total", "The sequence number of the last command applied.", engineLabels...)
	engineEvents   = counter("engine_events_total", "The number of the last published event that the engine has found to be its own.", engineLabels...)

	cutovers   = counter("cutovers_total", "Changes of the shard's active engine, since the venue began.", "shard", "replica", "cause")
	cutoverGap = gauge("cutover_gap_seconds", "How long no engine was publishing at the shard's last cutover.", engineLabels...)
	divergence = gauge("divergence_timestamp_seconds", "When any engine of the shard last diverged, or 0.", engineLabels...)

	engineLabels = []string{"shard", "replica"}
	stateNames   = [...]string{book.Open: "open", book.CancelOnly: "cancel_only", book.Halted: "halted", book.Closed: "closed"}
)

// family sends one of a metric's series.
type family func(out chan<- prometheus.Metric, value float64, labels ...string)

func gauge(name, help string, labels ...string) family {
	return newFamily(prometheus.GaugeValue, name, help, labels)
}

func counter(name, help string, labels ...string) family {
	return newFamily(prometheus.CounterValue, name, help, labels)
}

func newFamily(kind prometheus.ValueType, name, help string, labels []string) family {
	desc := prometheus.NewDesc("fixvenue_"+name, help, labels, nil)
	return func(out chan<- prometheus.Metric, value float64, labels ...string) {
		metric, err := prometheus.NewConstMetric(desc, kind, value, labels...)
		if err != nil {
			metric = prometheus.NewInvalidMetric(desc, err)
		}
		out <- metric
	}
}

// Describe implements prometheus.Collector. It sends nothing, because parts are added after registration.
func (*Monitor) Describe(chan<- *prometheus.Desc) {}

// Collect implements prometheus.Collector.
func (m *Monitor) Collect(out chan<- prometheus.Metric) {
	r := m.read(nil)
	buildInfo(out, 1, m.node, m.build.Version, m.build.Commit)
	for use, expiry := range r.certificates {
		certificate(out, float64(expiry.Unix()), use)
	}
	if r.disk != nil {
		diskFree(out, r.disk.free)
		diskSize(out, r.disk.size)
	}
	for _, e := range r.engines {
		e.collect(out)
	}
	if r.keeper != nil {
		r.collectGateway(out)
	}
}

func (r *reading) collectGateway(out chan<- prometheus.Metric) {
	r.keeper.Collect(out)
	for _, limit := range r.limits {
		if limit.Name == "gateway/connections" {
			connections(out, math.Round(limit.Used*float64(limit.Max)))
		}
	}
	for state, count := range r.census.Counts {
		instruments(out, float64(count), stateNames[state])
	}
}

func (e *engineReading) collect(out chan<- prometheus.Metric) {
	labels := []string{strconv.Itoa(e.shard), e.replica}
	engineActive(out, oneIf(e.status.Active), labels...)
	engineEpoch(out, float64(e.status.Epoch), labels...)
	engineLag(out, e.status.Behind.Seconds(), labels...)
	engineWaiting(out, float64(e.status.Waiting), labels...)
	engineOrders(out, float64(e.status.Orders), labels...)
	engineDiverged(out, oneIf(e.status.Diverged), labels...)
	engineCommands(out, float64(e.status.Seq), labels...)
	engineEvents(out, float64(e.status.Agreed), labels...)
	for _, cause := range []standby.Cause{standby.Start, standby.Rotation, standby.Failover} {
		cutovers(out, float64(e.history.Counts[cause]), append(labels, string(cause))...)
	}
	if n := len(e.history.Cutovers); n > 0 {
		cutoverGap(out, e.history.Cutovers[n-1].Gap.Seconds(), labels...)
	}
	var diverged int64
	if d := e.history.Divergence; d != nil {
		diverged = d.Time.Unix()
	}
	divergence(out, float64(diverged), labels...)
}

func oneIf(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}
