package testcluster

import (
	"bytes"
	"context"
	"crypto/sha256"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"
)

//go:embed pom.xml
var pom []byte

// kafkaClassPath has Maven fetch Kafka, unless every jar of an earlier run is still there.
func kafkaClassPath(ctx context.Context) (string, error) {
	if _, err := exec.LookPath("java"); err != nil {
		return "", fmt.Errorf("install Java 17 or later to run Kafka (Debian: default-jre-headless): %w", err)
	}
	var classPath string
	err := inCache(ctx, fmt.Sprintf("kafka-%.6x", sha256.Sum256(pom)), func(dir string) error {
		pomFile, listFile := filepath.Join(dir, "pom.xml"), filepath.Join(dir, "classpath")
		if classPath = readClassPath(listFile); classPath != "" {
			return nil
		}
		if _, err := exec.LookPath("mvn"); err != nil {
			return fmt.Errorf("install Maven to fetch Kafka (Debian: maven): %w", err)
		}
		if err := os.WriteFile(pomFile, pom, 0o600); err != nil {
			return err
		}
		args := []string{"mvn", "-q", "-B", "-f", pomFile, "dependency:build-classpath", "-Dmdep.outputFile=" + listFile}
		err := command{"fetching Kafka", args, filepath.Join(dir, "maven.log")}.run(ctx)
		classPath = readClassPath(listFile)
		return err
	})
	return classPath, err
}

func readClassPath(listFile string) string {
	list, _ := os.ReadFile(listFile) // without it, the path is empty
	classPath := string(bytes.TrimSpace(list))
	if slices.ContainsFunc(filepath.SplitList(classPath), missing) {
		return ""
	}
	return classPath
}

func missing(path string) bool {
	_, err := os.Stat(path)
	return err != nil
}

// etcdBinary builds the etcd that go.mod names as a tool. The build does nothing when the binary is current.
func etcdBinary(ctx context.Context) (string, error) {
	var binary string
	err := inCache(ctx, "etcd", func(dir string) error {
		binary = filepath.Join(dir, "etcd")
		args := []string{"go", "build", "-buildvcs=false", "-o", binary, "go.etcd.io/etcd/server/v3"}
		return command{"building etcd", args, filepath.Join(dir, "build.log")}.run(ctx)
	})
	return binary, err
}

// inCache calls fill with a directory of the cache, which other processes wait for meanwhile.
func inCache(ctx context.Context, name string, fill func(dir string) error) error {
	root, err := exec.CommandContext(ctx, "go", "list", "-m", "-f", "{{.Dir}}", "fixvenue").Output()
	if err != nil {
		return fmt.Errorf("a test cluster needs Go, and a working directory inside the fixvenue repository: %w", err)
	}
	dir := filepath.Join(strings.TrimSpace(string(root)), ".cache", name)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	lock := flock.New(filepath.Join(dir, "lock"))
	if _, err := lock.TryLockContext(ctx, probePause); err != nil {
		return err
	}
	return errors.Join(fill(dir), lock.Unlock())
}
