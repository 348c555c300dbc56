package deploy

import (
	"fmt"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

// deployment is as much of one as the test reads. The library wants each key in camel case spelt out.
type deployment struct {
	Spec struct {
		Replicas int
		Template struct{ Spec pod }
	}
}

type pod struct {
	Grace    int `yaml:"terminationGracePeriodSeconds"`
	Security struct {
		NonRoot bool `yaml:"runAsNonRoot"`
	} `yaml:"securityContext"`
	Containers []struct {
		Args    []string
		EnvFrom []struct {
			Secret struct{ Name string } `yaml:"secretRef"`
		} `yaml:"envFrom"`
		Ports []struct {
			Name   string
			Number int `yaml:"containerPort"`
		}
		Liveness  probe `yaml:"livenessProbe"`
		Readiness probe `yaml:"readinessProbe"`
		Mounts    []struct {
			Name string
			Path string `yaml:"mountPath"`
		} `yaml:"volumeMounts"`
	}
	Volumes []struct {
		Name   string
		Secret struct {
			Name string `yaml:"secretName"`
		}
		ConfigMap struct{ Name string } `yaml:"configMap"`
	}
}

type probe struct {
	Get struct{ Path, Port, Scheme string } `yaml:"httpGet"`
}

func TestKubernetesManifests(t *testing.T) {
	certificate, key := keyPair(t)
	keys := map[string]map[string]string{"venue": {"venue.yaml": read(t, "deploy/kubernetes/venue.yaml")}}
	// The Secrets are those that the manual says to make.
	for _, line := range matches(`create secret (.*)`, read(t, "docs/deployment.md")) {
		name := strings.Fields(line)[1]
		keys[name] = map[string]string{}
		if strings.HasPrefix(line, "tls ") {
			keys[name] = map[string]string{"tls.crt": certificate, "tls.key": key}
		}
		for _, key := range matches(`--from-(?:file|literal)=([\w.]+)`, line) {
			keys[name][key] = certificate
		}
	}
	for _, role := range []string{"gateway", "engine"} {
		t.Run(role, func(t *testing.T) {
			var d deployment
			must(t, yaml.Unmarshal([]byte(read(t, "deploy/kubernetes/"+role+".yaml")), &d))
			p := d.Spec.Template.Spec
			if d.Spec.Replicas < 2 || p.Grace < stopWithin || !p.Security.NonRoot {
				t.Errorf("the Deployment is %+v", d)
			}
			cfg, c := p.workload(t, keys).check(t), p.Containers[0]
			listens := map[string]string{"fix": cfg.FIX.Listen, "admin": cfg.Admin.Listen}
			for _, port := range c.Ports {
				if listens[port.Name] != fmt.Sprint("0.0.0.0:", port.Number) {
					t.Errorf("nothing listens on port %+v", port)
				}
			}
			if probes := fmt.Sprint(c.Liveness.Get, c.Readiness.Get); probes != "{/healthz admin HTTPS} {/readyz admin HTTPS}" {
				t.Errorf("the probes are %s", probes)
			}
		})
	}
}

// workload takes the keys of each Secret and ConfigMap.
func (p pod) workload(t *testing.T, keys map[string]map[string]string) workload {
	keysOf := func(name string) map[string]string {
		if keys[name] == nil {
			t.Errorf("nothing makes %q, so the pod would not start", name)
		}
		return keys[name]
	}
	c := p.Containers[0]
	w := workload{args: c.Args, files: map[string]string{}}
	for _, source := range c.EnvFrom {
		for name := range keysOf(source.Secret.Name) {
			w.variables = append(w.variables, name)
		}
	}
	for _, mount := range c.Mounts {
		for _, volume := range p.Volumes {
			if source := volume.Secret.Name + volume.ConfigMap.Name; volume.Name == mount.Name && source != "" {
				for key, text := range keysOf(source) {
					w.files[mount.Path+"/"+key] = text
				}
			}
		}
	}
	return w
}
