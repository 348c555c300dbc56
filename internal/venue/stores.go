package venue

import (
	"context"
	"log/slog"
	"path/filepath"

	clientv3 "go.etcd.io/etcd/client/v3"

	"fixvenue/config"
	"fixvenue/internal/coord"
	"fixvenue/sequencer"
	"fixvenue/sequencer/disklog"
	"fixvenue/sequencer/kafkalog"
)

// stores is the log and etcd: all that gateways and engines share.
type stores struct {
	log      sequencer.Log
	cluster  *coord.Cluster
	disk     *disklog.Log // nil on Kafka
	closeLog func() error
	stopEtcd func()
}

func openStores(ctx context.Context, cfg *config.Venue, logger *slog.Logger) (*stores, error) {
	s := &stores{}
	if err := s.openLog(ctx, cfg); err != nil {
		return nil, err
	}
	s.log = sequencer.Patient(s.log, logger)
	var (
		client *clientv3.Client
		err    error
	)
	if cfg.Etcd == nil {
		client, s.stopEtcd, err = coord.Embed(ctx, cfg.DataDir)
	} else {
		client, err = coord.Dial(ctx, cfg.Etcd)
		s.stopEtcd = func() { _ = client.Close() }
	}
	if err != nil {
		_ = s.closeLog()
		return nil, err
	}
	s.cluster = coord.New(client, cfg.CompID, logger)
	return s, nil
}

func (s *stores) openLog(ctx context.Context, cfg *config.Venue) error {
	streams := sequencer.Streams(cfg.Shards)
	if cfg.Kafka != nil {
		log, err := kafkalog.Open(ctx, cfg.Kafka, streams)
		if err == nil {
			s.log, s.closeLog = log, log.Close
		}
		return err
	}
	log, err := disklog.Open(filepath.Join(cfg.DataDir, "log"), streams)
	if err == nil {
		s.log, s.disk, s.closeLog = log, log, log.Close
	}
	return err
}

// watch returns why the embedded log has failed, as soon as it has.
func (s *stores) watch(ctx context.Context) error {
	if s.disk == nil {
		return nil
	}
	select {
	case <-s.disk.Done():
		return s.disk.Err()
	case <-ctx.Done():
		return nil
	}
}

func (s *stores) close() error {
	s.stopEtcd()
	return s.closeLog()
}
