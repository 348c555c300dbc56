package kafkalog

import (
	"strconv"
	"strings"

	"github.com/segmentio/kafka-go"

	"fixvenue/sequencer"
)

// setting is one that a topic needs to keep every record that it has acknowledged.
type setting struct {
	name, value string
	orMore      bool // a larger number will do
}

func settings(replicas int) []setting {
	const batchOverhead = 1 << 10
	return []setting{
		{name: "retention.ms", value: "-1"},
		{name: "retention.bytes", value: "-1"},
		{name: "cleanup.policy", value: "delete"},
		{name: "unclean.leader.election.enable", value: "false"},
		{name: "min.insync.replicas", value: strconv.Itoa(min(2, replicas)), orMore: true},
		{name: "max.message.bytes", value: strconv.Itoa(sequencer.MaxRecord + batchOverhead), orMore: true},
	}
}

func (s setting) metBy(value string) bool {
	have, err := strconv.Atoi(value)
	wanted, _ := strconv.Atoi(s.value)
	return value == s.value || s.orMore && err == nil && have > wanted
}

// newTopic states every setting, so that a change to the brokers' defaults cannot weaken it.
func newTopic(name string, partitions, replicas int) kafka.TopicConfig {
	topic := kafka.TopicConfig{Topic: name, NumPartitions: partitions, ReplicationFactor: replicas}
	for _, s := range settings(replicas) {
		topic.ConfigEntries = append(topic.ConfigEntries, kafka.ConfigEntry{ConfigName: s.name, ConfigValue: s.value})
	}
	return topic
}

func checkSettings(topic string, entries []kafka.DescribeConfigResponseConfigEntry, replicas int) error {
	have := map[string]string{}
	for _, entry := range entries {
		have[entry.ConfigName] = entry.ConfigValue
	}
	var weak, fixes []string
	for _, s := range settings(replicas) {
		if !s.metBy(have[s.name]) {
			weak, fixes = append(weak, s.name+"="+have[s.name]), append(fixes, s.name+"="+s.value)
		}
	}
	if len(weak) == 0 {
		return nil
	}
	return refuse("it could lose records with %s: run kafka-configs.sh --bootstrap-server BROKER --alter --topic %s --add-config %s",
		strings.Join(weak, ", "), topic, strings.Join(fixes, ","))
}
