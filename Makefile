# Every target but `live` needs only Go. Generators and linters are pinned in .tools/go.mod.

VERSION ?= $(shell sed -n 's/^appVersion: *//p' deploy/chart/Chart.yaml)
IMAGE ?= raykeeper/operator:$(VERSION)
SIMRUN_IMAGE ?= raykeeper/simrun:$(VERSION)
ARCH ?= $(shell go env GOARCH)
RAY_IMAGE ?= rayproject/ray:2.54.0
SCENARIOS ?= scenarios/live
NODE_COMMAND ?=
SWEEP_ONE_IN ?= 5
FUZZTIME ?= 30s
ENVTEST_VERSION ?= 1.34.x
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64
DOWNLOAD_URL ?= https://downloads.example/raykeeper/$(VERSION)
HELM ?= $(or $(shell command -v helm),go run helm.sh/helm/v4/cmd/helm@v4.3.2)

TOOL := go tool -modfile=.tools/go.mod
BUILD := go build -ldflags '-s -w -X main.version=$(VERSION)'
SHA256 := $(or $(shell command -v sha256sum),shasum -a 256)
INCIDENTS := sidecar-head-deleted serve-head-crash slow-image-pull cluster-image-change
API_TESTS = $(sort $(dir $(shell grep -rl --include='*_test.go' '^//go:build envtest' ./cmd ./operator ./sim ./deploy)))

.PHONY: bench fuzz-parsers help demo test golden build lint test-api test-kueue hunt mutants image simrun-image dist manifest live generate check-generated verify record-release

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / {printf "  %-16s %s\n", $$1, $$2}' Makefile

demo: ## Replay four incidents, with their timelines
	@$(BUILD) -o bin/simrun ./cmd/simrun
	@for incident in $(INCIDENTS); do bin/simrun run scenarios/$$incident.yaml || exit; echo; done

test: ## Run the unit, scenario and property tests
	go test ./...

golden: ## Rewrite the scenarios' golden transcripts, and the golden output of kubectl raykeeper status
	go test ./sim/internal/simulation ./internal/status -run Golden -update

build: ## Build bin/operator, bin/simrun and bin/kubectl-raykeeper
	$(BUILD) -o bin/ ./cmd/...

lint: check-generated ## Run go vet and golangci-lint, and check the generated files
	go vet -tags envtest ./...
	$(TOOL) golangci-lint run

test-api: ## Test against a real kube-apiserver, from KUBEBUILDER_ASSETS or downloaded
	assets=$${KUBEBUILDER_ASSETS:-$$($(TOOL) setup-envtest use -p path $(ENVTEST_VERSION))} && \
		KUBEBUILDER_ASSETS=$$assets go test -tags envtest $(API_TESTS)

test-kueue: ## Test beside Kueue's own controllers, on such a kube-apiserver
	$(BUILD) -o bin/ ./cmd/operator ./cmd/simrun
	assets=$${KUBEBUILDER_ASSETS:-$$($(TOOL) setup-envtest use -p path $(ENVTEST_VERSION))} && \
		KUBEBUILDER_ASSETS=$$assets go test -C test/kueue -count 1 .

record-release: ## Record what the commit or tag RELEASE stores, for the upgrade test
	@test -n "$(RELEASE)" || { echo "Set RELEASE to a commit or a tag." >&2; exit 2; }
	rm -rf dist/_releases/$(RELEASE) && mkdir -p dist/_releases/$(RELEASE)
	git archive $(RELEASE) | tar -x -C dist/_releases/$(RELEASE)
	go build -C dist/_releases/$(RELEASE) -ldflags '-X main.version=$(RELEASE)' -o operator.bin ./cmd/operator
	assets=$${KUBEBUILDER_ASSETS:-$$($(TOOL) setup-envtest use -p path $(ENVTEST_VERSION))} && \
		KUBEBUILDER_ASSETS=$$assets RAYKEEPER_RECORD_FROM=$(abspath dist/_releases/$(RELEASE)) \
		go test -tags envtest -count 1 -run TestRecordARelease ./operator/manager
	rm -rf dist/_releases

hunt: ## Sweep every scenario with faults at one write in SWEEP_ONE_IN, and fuzz 2,000 seeded runs
	$(BUILD) -o bin/simrun ./cmd/simrun
	bin/simrun sweep --one-in $(SWEEP_ONE_IN)
	bin/simrun fuzz --runs 2000 --require-coverage

bench: ## Benchmark the reconcilers, the simulator, and a load on a real kube-apiserver
	go test -run '^$$' -bench . ./operator/internal/raycluster
	go test -run '^$$' -bench . -benchtime 2000x ./sim/internal/explore
	go test -run '^$$' -bench . -benchtime 1x -timeout 30m ./sim/internal/simulation
	assets=$${KUBEBUILDER_ASSETS:-$$($(TOOL) setup-envtest use -p path $(ENVTEST_VERSION))} && \
		KUBEBUILDER_ASSETS=$$assets go test -tags envtest -run '^$$' -bench . -benchtime 1x ./operator/manager

fuzz-parsers: ## Run each Go fuzz test for FUZZTIME
	grep -rHo --include='*_test.go' '^func Fuzz[A-Za-z]*' internal operator sim | while IFS=': ' read -r file _ name; do \
		go test ./$$(dirname $$file) -run '^$$' -fuzz "^$$name$$" -fuzztime $(FUZZTIME) || exit; \
	done

mutants: ## Prove that the simulator catches planted bugs
	go run ./sim/internal/mutants

image: ## Build dist/image.tar, without a Docker daemon
	CGO_ENABLED=0 GOOS=linux GOARCH=$(ARCH) $(BUILD) -trimpath -o dist/manager ./cmd/operator
	go run -C .tools ./image -binary ../dist/manager -arch $(ARCH) -tag $(IMAGE) -out ../dist/image.tar

simrun-image: ## Build dist/simrun-image.tar, for deploy/fuzz-job.yaml
	CGO_ENABLED=0 GOOS=linux GOARCH=$(ARCH) $(BUILD) -trimpath -o dist/simrun ./cmd/simrun
	go run -C .tools ./image -binary ../dist/simrun -arch $(ARCH) -tag $(SIMRUN_IMAGE) -out ../dist/simrun-image.tar

dist: ## Build the release in dist/release: archives, the chart, manifests for kubectl and krew, and checksums
	rm -rf dist/release dist/stage && mkdir -p dist/release
	for platform in $(PLATFORMS); do \
		name=raykeeper-$(VERSION)-$${platform%/*}-$${platform#*/} && \
		CGO_ENABLED=0 GOOS=$${platform%/*} GOARCH=$${platform#*/} $(BUILD) -trimpath -o dist/stage/$$name/ ./cmd/... && \
		ln -s kubectl-raykeeper dist/stage/$$name/kubectl_complete-raykeeper && \
		cp -R LICENSE README.md docs dist/stage/$$name && tar -C dist/stage -czf dist/release/$$name.tar.gz $$name || exit; \
	done
	{ sed -e '/^#/d' -e 's|VERSION|$(VERSION)|' -e '/^  platforms:/q' deploy/krew.yaml && for platform in $(PLATFORMS); do \
		name=raykeeper-$(VERSION)-$${platform%/*}-$${platform#*/} && sum=$$($(SHA256) dist/release/$$name.tar.gz) && \
		sed -e '1,/^  platforms:/d' -e "s|ARCHIVE|$$name|" -e "s|ARCH|$${platform#*/}|" -e "s|OS|$${platform%/*}|" \
			-e "s|SHA256|$${sum%% *}|" -e 's|DOWNLOAD_URL|$(DOWNLOAD_URL)|' deploy/krew.yaml || exit; \
	done; } >dist/release/raykeeper-$(VERSION)-krew.yaml
	rm -rf dist/stage
	$(HELM) package deploy/chart --version $(VERSION) --app-version $(VERSION) --destination dist/release
	{ for crd in deploy/crds/*.yaml; do echo --- && cat $$crd; done && sed 's|image: "raykeeper/operator:.*"|image: "$(IMAGE)"|' deploy/operator.yaml; } >dist/release/raykeeper-$(VERSION).yaml
	cd dist/release && $(SHA256) raykeeper-* >SHA256SUMS

manifest: ## Render deploy/operator.yaml from the chart
	chart=$$($(HELM) template raykeeper deploy/chart --namespace raykeeper-system --kube-version 1.34.0) && { \
		printf -- '---\n# Generated from the chart by make manifest.\napiVersion: v1\nkind: Namespace\nmetadata:\n  name: raykeeper-system\n'; \
		printf '%s\n' "$$chart" | grep -v -e '^# Source:' -e 'app.kubernetes.io/managed-by' -e '^$$'; \
	} >deploy/operator.yaml

live: ## Replay SCENARIOS with RAY_IMAGE and NODE_COMMAND, on the cluster that KUBECONFIG names
	@test -n "$(KUBECONFIG)" || { echo "Set KUBECONFIG to the kubeconfig file of a test cluster." >&2; exit 2; }
	$(BUILD) -o bin/simrun ./cmd/simrun
	bin/simrun run --live --kubeconfig "$(KUBECONFIG)" --ray-image "$(RAY_IMAGE)" \
		--node-command "$(NODE_COMMAND)" $(SCENARIOS)

# generate-into writes the generated files below the folder $(1), each at its place in the tree.
define generate-into
$(TOOL) controller-gen object paths=./operator/api/v1 output:object:dir=$(1)/operator/api/v1
$(TOOL) controller-gen object paths=./operator/foreign output:object:dir=$(1)/operator/foreign
$(TOOL) controller-gen crd:generateEmbeddedObjectMeta=true,allowDangerousTypes=true paths=./operator/api/v1 output:crd:dir=$(1)/deploy/crds
go run -C .tools ./crds $(abspath $(1))/deploy/crds
mkdir -p $(1)/docs && go run -C .tools ./apidoc $(abspath $(1))/deploy/crds >$(1)/docs/api.md
endef

generate: ## Regenerate the deep copies, the CRDs and the API reference
	$(call generate-into,.)

check-generated: ## Fail if `make generate` would change a file
	rm -rf dist/generated
	$(call generate-into,dist/generated)
	for file in $$(cd dist/generated && find . -type f); do diff -u $$file dist/generated/$$file || exit; done
	rm -rf dist/generated

verify: test lint test-api test-kueue hunt ## Run everything that CI runs
