package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"fixvenue/internal/sandbox"
	"fixvenue/internal/services"
)

func clusterCommand() *cobra.Command {
	var dir string
	cmd := &cobra.Command{
		Use:   "cluster",
		Short: "Run the demo venue as a disposable cluster on this machine",
		Long: `Start three Kafka brokers, three etcd members, two gateways and two engines on loopback, to try things on.
It needs Java and Maven. Ctrl-C or SIGTERM stops them all, and removes their data unless --dir was given.`,
		Example: "  fixvenue cluster\n  fixvenue cluster --dir trial",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if cmd.Flag("config").Changed {
				return errors.New("--config: this cluster writes its own file; for a venue of your own, run `fixvenue gateway` and `fixvenue engine`")
			}
			err := runCluster(cmd.Context(), cmd.OutOrStdout(), dir)
			if errors.Is(err, services.ErrToolMissing) {
				return fmt.Errorf("%w; `fixvenue up` needs neither", err)
			}
			if cmd.Context().Err() != nil {
				return nil
			}
			return err
		},
	}
	cmd.Flags().StringVar(&dir, "dir", "", "keep the files and logs in this new `folder`")
	return cmd
}

func runCluster(ctx context.Context, out io.Writer, dir string) error {
	binary, dir, discard, err := workplace(dir)
	if err != nil {
		return err
	}
	defer discard()
	_, _ = fmt.Fprintln(out, "Starting Kafka and etcd. The first time, Maven fetches Kafka.")
	under, err := services.Start(ctx, dir, services.Options{Binary: string(binary), Members: 3})
	if err != nil {
		return err
	}
	defer under.Stop()
	cluster, err := binary.Cluster(dir, sandbox.Options{Demo: true, Services: under}, sandbox.Pairs())
	if err != nil {
		return err
	}
	defer func() { _ = cluster.Close() }()
	if err := cluster.Revive(ctx); err != nil {
		return err
	}
	greetCluster(out, cluster)
	<-ctx.Done()
	_, _ = fmt.Fprintln(out, "Stopping.")
	return nil
}

func greetCluster(out io.Writer, cluster *sandbox.Cluster) {
	var text strings.Builder
	fmt.Fprintf(&text, "\nThe cluster is ready, on three Kafka brokers and three etcd members.\n\n  Config       %s\n  Logs         %s\n", cluster.ConfigFile, cluster.Dir)
	for _, n := range cluster.Nodes {
		fmt.Fprintf(&text, "  %-12s pid %d, http://%s/readyz", string(n.Kind)+" "+n.Name, n.PID(), n.Admin)
		if n.FIX != "" {
			fmt.Fprintf(&text, ", FIX %s", n.FIX)
		}
		text.WriteString("\n")
	}
	text.WriteString("\nTry, from a second terminal:\n\n")
	for _, args := range []string{
		"status", "client sell 100 AAPL @ 10.5", "rotate",
		"client --session BROKER2 --connect " + cluster.Node("gw2").FIX + " buy 100 AAPL @ 10.5",
		"drill --live --session BROKER3 --symbol MSFT",
	} {
		fmt.Fprintf(&text, "  %s %s --config %s\n", program(), args, shellWord(cluster.ConfigFile))
	}
	_, _ = fmt.Fprintln(out, text.String()+"\nCtrl-C stops it.")
}

// workplace returns this binary, and a folder for a disposable venue: a new one at keep, or else a temporary one.
func workplace(keep string) (binary sandbox.Binary, dir string, discard func(), err error) {
	self, err := os.Executable()
	if err != nil {
		return "", "", nil, err
	}
	if keep == "" {
		dir, err = os.MkdirTemp("", "fixvenue-")
		return sandbox.Binary(self), dir, func() { _ = os.RemoveAll(dir) }, err
	}
	if err := os.Mkdir(keep, 0o700); err != nil {
		return "", "", nil, fmt.Errorf("--dir: %w; name a new folder in one that exists", err)
	}
	dir, err = filepath.Abs(keep)
	return sandbox.Binary(self), dir, func() {}, err
}

// etcdMemberCommand is how a disposable cluster gets etcd without installing it.
func etcdMemberCommand() *cobra.Command {
	return &cobra.Command{
		Use:     services.EtcdCommand + " FILE",
		Hidden:  true,
		Example: "  fixvenue " + services.EtcdCommand + " member-0.yaml",
		Args:    cobra.ExactArgs(1),
		RunE:    func(cmd *cobra.Command, args []string) error { return services.ServeEtcd(cmd.Context(), args[0]) },
	}
}
