package main

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/user"
	"strings"

	"github.com/spf13/cobra"

	"fixvenue/config"
	"fixvenue/internal/admin"
	"fixvenue/internal/coord"
	"fixvenue/internal/operate"
	"fixvenue/internal/venue"
)

const (
	urlVariable   = "FIXVENUE_URL"
	tokenVariable = "FIXVENUE_TOKEN"
)

// viewing gives a command the flags of those that look at a running venue.
func viewing(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().Bool("json", false, "print JSON")
	cmd.Flags().String("url", "", "`URL` of a gateway's admin port, to use with the token in $"+tokenVariable+" or data_dir (default: $"+urlVariable+", else go through etcd)")
	cmd.Flags().String("ca-file", "", "PEM `file` of certificates to trust for --url")
	return cmd
}

// changing gives a command the flags of those that change a running venue.
func changing(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().String("reason", "", "why, as `text` for the journal")
	return viewing(cmd)
}

func flagText(cmd *cobra.Command, name string) string { return cmd.Flag(name).Value.String() }

func wantsJSON(cmd *cobra.Command) bool { return flagText(cmd, "json") == "true" }

// overHTTP reports whether the user has named an admin port or a token.
func overHTTP(cmd *cobra.Command) bool {
	return cmp.Or(flagText(cmd, "url"), os.Getenv(urlVariable), os.Getenv(tokenVariable)) != ""
}

// withCluster calls use with the running venue that the configuration describes.
func withCluster(cmd *cobra.Command, use func(*config.Venue, *coord.Cluster) error) error {
	cfg, err := loadConfigWith(cmd, config.LoadForCluster)
	if err != nil {
		return err
	}
	cluster, leave, err := coord.Reach(cmd.Context(), cfg, new(logFlags).logger(cmd))
	if err != nil {
		return err
	}
	defer leave()
	return use(cfg, cluster)
}

// operatorName is what the journal calls a user who acts through etcd.
func operatorName() string {
	name := fmt.Sprint("uid ", os.Getuid())
	if me, err := user.Current(); err == nil {
		name = me.Username
	}
	host, _ := os.Hostname()
	return name + "@" + cmp.Or(host, "localhost")
}

// adminPort returns the port that the user means, and their token for it.
func adminPort(cmd *cobra.Command, cfg *config.Venue) (url string, token config.Token, err error) {
	url = cmp.Or(flagText(cmd, "url"), os.Getenv(urlVariable), admin.URL(cfg.Admin, cfg.Admin.Listen))
	if token.Secret = strings.TrimSpace(os.Getenv(tokenVariable)); token.Secret != "" {
		return url, token, nil
	}
	token, found := venue.FindToken(cfg)
	if !found {
		err = errors.New("there is no token in data_dir, or in a variable that the configuration names; export one as " + tokenVariable)
	}
	return url, token, err
}

func httpClient(cmd *cobra.Command) (admin.Client, error) {
	cfg, err := loadConfigWithoutSecrets(cmd)
	if err != nil {
		return nil, err
	}
	url, token, err := adminPort(cmd, cfg)
	if err != nil {
		return nil, err
	}
	trust := &tls.Config{MinVersion: tls.VersionTLS12}
	if path := flagText(cmd, "ca-file"); path != "" {
		text, err := os.ReadFile(path)
		if err == nil {
			trust.RootCAs, err = config.ParseCertPool(text)
		}
		if err != nil {
			return nil, fmt.Errorf("--ca-file %s: %w", path, err)
		}
	} else if own, err := os.ReadFile(cfg.Admin.CertFile); err == nil {
		system, _ := x509.SystemCertPool() // the venue's own certificate may be enough
		trust.RootCAs = cmp.Or(system, x509.NewCertPool())
		trust.RootCAs.AppendCertsFromPEM(own)
	}
	return admin.OverHTTP(url, token.Secret, trust)
}

// callAPI makes one call, over HTTP if the user asks for that, and otherwise through etcd.
func callAPI[Result any](cmd *cobra.Command, method, path string, body []byte) (result Result, err error) {
	call := func(client admin.Client) error {
		text, err := client.Call(cmd.Context(), method, path, body)
		if err != nil {
			return err
		}
		return json.Unmarshal(text, &result)
	}
	if !overHTTP(cmd) {
		err = withCluster(cmd, func(_ *config.Venue, cluster *coord.Cluster) error {
			return call(admin.ThroughEtcd(cluster, operatorName()))
		})
		return result, err
	}
	client, err := httpClient(cmd)
	if err == nil {
		err = call(client)
	}
	return result, err
}

func fetch[Result any](cmd *cobra.Command, path string) (Result, error) {
	return callAPI[Result](cmd, http.MethodGet, path, nil)
}

// withReason returns a change's body as JSON, with --reason in it.
func withReason[Body any](cmd *cobra.Command, body Body) []byte {
	keys := config.Keys{"reason": config.JSON(flagText(cmd, "reason"))}
	_ = json.Unmarshal(config.JSON(body), &keys) // it has just been encoded
	return config.JSON(keys)
}

// changeVenue makes a change, and prints its outcome once it is durable.
func changeVenue[Body any](cmd *cobra.Command, method, path string, body Body) error {
	done, err := callAPI[operate.Done](cmd, method, path, withReason(cmd, body))
	if err != nil {
		return err
	}
	return printDone(cmd, done)
}

// pathOf joins a path's fixed parts and names, escaping each.
func pathOf(parts ...string) (path string) {
	for _, part := range parts {
		path += "/" + admin.Segment(part)
	}
	return path
}
