package deploy

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/compose-spec/compose-go/v2/loader"
	"github.com/compose-spec/compose-go/v2/types"
)

// dockerFolder returns a copy of deploy/docker, without any secrets that have been made there.
func dockerFolder(t *testing.T) string {
	dir := filepath.Join(t.TempDir(), "deploy", "docker")
	must(t, os.CopyFS(dir, os.DirFS(root+"deploy/docker")))
	must(t, os.RemoveAll(filepath.Join(dir, "secrets")))
	return dir
}

func TestComposeFile(t *testing.T) {
	dir := dockerFolder(t)
	certificate, key := keyPair(t)
	names := strings.Fields(matches(`for name in (.*); do`, read(t, "deploy/docker/prepare.sh"))[0])
	must(t, os.Mkdir(filepath.Join(dir, "secrets"), 0o700))
	for name, text := range map[string]string{"venue.crt": certificate, "venue.key": key, "gateway.env": strings.Join(names, "=x\n") + "=x\n"} {
		must(t, os.WriteFile(filepath.Join(dir, "secrets", name), []byte(text), 0o600))
	}
	checkCompose(t, dir)
}

func checkCompose(t *testing.T, dir string) {
	project, err := loader.LoadWithContext(t.Context(), types.ConfigDetails{WorkingDir: dir, ConfigFiles: types.ToConfigFiles([]string{filepath.Join(dir, "compose.yaml")})})
	must(t, err)
	roles := map[string]int{}
	for name, service := range project.Services {
		t.Run(name, func(t *testing.T) {
			for _, port := range service.Ports {
				if port.HostIP != "127.0.0.1" || service.Command[0] != "gateway" {
					t.Errorf("it publishes %+v", port)
				}
			}
			if service.Image != "fixvenue" {
				return
			}
			if roles[service.Command[0]]++; !service.ReadOnly || time.Duration(*service.StopGracePeriod) < stopWithin*time.Second {
				t.Error("it can write to its image, or has too little time to stop")
			}
			if cfg := composed(t, project, service).check(t); cfg != nil {
				for _, address := range slices.Concat(cfg.Kafka.Brokers, cfg.Etcd.Endpoints) {
					host, _, _ := strings.Cut(address, ":")
					if networks := slices.Collect(maps.Keys(project.Services[host].Networks)); len(networks) != 1 || !project.Networks[networks[0]].Internal {
						t.Errorf("%s is not a service on an internal network alone", host)
					}
				}
			}
		})
	}
	if roles["gateway"] < 2 || roles["engine"] < 2 || roles["etcd-member"] != 3 {
		t.Errorf("the cluster has %v", roles)
	}
}

func composed(t *testing.T, project *types.Project, service types.ServiceConfig) workload {
	w := workload{args: service.Command, files: map[string]string{}}
	mount := func(target, source string) {
		text, err := os.ReadFile(source)
		must(t, err)
		w.files[target] = string(text)
	}
	for _, c := range service.Configs {
		mount(c.Target, project.Configs[c.Source].File)
	}
	for _, s := range service.Secrets {
		mount("/run/secrets/"+s.Source, project.Secrets[s.Source].File)
	}
	for name := range service.Environment {
		w.variables = append(w.variables, name)
	}
	return w
}

func TestDockerfile(t *testing.T) {
	file := read(t, "deploy/docker/Dockerfile")
	if image, wanted := matches(`FROM golang:(\S+)`, file)[0], matches(`\ngo (\d+\.\d+)`, read(t, "go.mod"))[0]; image != wanted {
		t.Errorf("it builds with Go %s, and go.mod wants %s", image, wanted)
	}
	if !strings.Contains(file, "\nUSER 65532:65532\n") {
		t.Error("it does not run as the user that the manifests expect")
	}
	w := onOneHost(t)
	must(t, json.Unmarshal([]byte(matches(`\nCMD (.*)`, file)[0]), &w.args))
	w.check(t)
}
