LINT_VERSION := v2.15.0
LINT := .cache/golangci-lint-$(LINT_VERSION)/golangci-lint
FUZZTIME := 5m
TARGETS := linux/amd64 linux/arm64 darwin/amd64 darwin/arm64

.PHONY: run build install dist test test-cluster race fuzz sim lint bench cluster bench-failover soak

run: build ## Start the venue: ./fixvenue.yaml if there is one, else the demo with its simulated traders
	@exec ./fixvenue up $(if $(wildcard fixvenue.yaml),,--demo)

build: ## Write the binary to ./fixvenue
	CGO_ENABLED=0 go build -o fixvenue ./cmd/fixvenue

install: ## Put a static binary in Go's bin folder
	CGO_ENABLED=0 go install ./cmd/fixvenue

dist: ## Write an archive for each of TARGETS, and their checksums, to ./dist
	deploy/dist.sh dist $(TARGETS)

cluster: build ## Three brokers, three etcd members, two gateways and two engines, to try; needs Java 17 and Maven
	@exec ./fixvenue cluster

test: ## Needs only Go
	go test ./...

test-cluster: ## On real Apache Kafka and etcd, with members' FIX engines, in a browser, and of deploy/; .ci/run lists what it needs
	go test -tags cluster -count=1 -p 1 -timeout 15m ./test/cluster/... ./test/engines/... ./throttle/redis/... ./test/console/... ./test/deploy/...

race: ## The tests under the race detector, and the venues that they start; needs a C compiler
	CGO_ENABLED=1 GOFLAGS=-race GORACE=halt_on_error=1 go test -p 1 -parallel 4 -timeout 30m ./...

fuzz: ## Every fuzz target in turn, each for FUZZTIME
	git grep -o '^func Fuzz[A-Za-z]*' -- '*_test.go' | while IFS=': ' read -r file _ name; do \
		go test "./$${file%/*}" -run '^$$' -fuzz "^$$name\$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 100x || exit; \
	done

sim: ## Thousands of seeded schedules of faults; `make test` runs a hundred
	go test ./test/sim -count=1 -timeout 1h -run TestSchedules -schedules 5000

lint: $(LINT)
	go vet -tags cluster ./...
	$(LINT) run

bench: ## Beside the QuickFIX C++ and QuickFIX/J baselines; needs Linux, g++, libquickfix-dev, iproute2, JDK 17 and Maven
	go run ./test/bench $(BENCH)

bench-failover: build ## Every drill at 10,000 requests/s, against its target; DRILL names some; needs Java 17 and Maven
	@mkdir -p .cache
	./fixvenue drill --rate 10000 --warm-up 30s --report .cache/bench-failover $(DRILL)

soak: build ## Twenty minutes of random faults on real Kafka and etcd; SOAK adds flags, such as --for 5m; needs Java 17 and Maven
	@mkdir -p .cache
	./fixvenue drill soak --report .cache/soak $(SOAK)

$(LINT):
	GOBIN=$(abspath $(@D)) go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINT_VERSION)
