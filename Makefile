# Bicorn's build. "make demo" and "make test" install what they need.

PLATFORM := $(shell go env GOOS)-$(shell go env GOARCH)
export CGO_ENABLED := 0
# The linter's cache holds absolute paths, so a cache shared with another checkout reports that one's files.
export GOLANGCI_LINT_CACHE := $(CURDIR)/.tools/lint-cache

.NOTPARALLEL:
.PHONY: all build bench bench-libraries demo test test-slurm lint dist

# The binary, with the playground where Node.js is installed.
all: $(if $(shell command -v npm),page) build

build:
	go build -o bin/bicorn ./cmd/bicorn

# The example has a violated check, for which the exit code is 10.
demo: build
	@.ci/install z3
	bin/bicorn check testdata/demo.c --property assertions,no-ub --certificate bin/demo.smt2; test $$? = 10
	@echo; echo 'The certificate, checked by Z3 alone:'
	z3 bin/demo.smt2 | sort | uniq -c

test:
	@.ci/install z3 cvc5 gcc csmith nvim clang frama-c cmake meson bear make
	go test ./...
	cd examples && go test ./...

# Starts a one-node Slurm in namespaces of its own, which needs root.
test-slurm:
	@.ci/install z3 slurmctld slurmd sbatch munge ip
	go test -tags slurm -count=1 -run TestSlurm ./cmd/bicorn

# Needs the generator ../shared/tools/scale.py; see "go run ./cmd/internal/bench -help" for BENCHFLAGS.
bench: build
	@.ci/install z3 frama-c gcc python3
	go run ./cmd/internal/bench $(BENCHFLAGS)

# Real code beside Eva. It needs Debian's packages, since it reads their headers.
bench-libraries: build
	@.ci/install z3 frama-c gcc /usr/include/jsmn.h /usr/include/utlist.h /usr/include/xxhash.h /usr/include/stb
	go run ./cmd/internal/bench -drivers cmd/internal/bench/drivers $(BENCHFLAGS)

lint:
	go vet ./...
	golangci-lint run
	cd examples && go vet ./... && golangci-lint run
	.ci/apidiff

dist: page extension
	rm -rf dist/bicorn-$(PLATFORM)
	go build -trimpath -o dist/bicorn-$(PLATFORM)/bicorn ./cmd/bicorn
	cp -R README.md docs dist/bicorn.vsix dist/bicorn-$(PLATFORM)/
	tar -C dist -czf dist/bicorn-$(PLATFORM).tar.gz bicorn-$(PLATFORM)

# The playground. Its page needs Node.js; a binary built without it does everything else.
WEB := cmd/internal/playground/web
BUNDLE := cmd/internal/playground/bundle

.PHONY: page static test-page lint-page

%/node_modules/.package-lock.json: %/package-lock.json
	cd $* && npm ci --ignore-scripts --no-audit --no-fund

page: $(WEB)/node_modules/.package-lock.json
	cd $(WEB) && npm run --silent build
	GOOS=js GOARCH=wasm go build -trimpath -ldflags=-s -o $(WEB)/.out/engine.wasm ./cmd/internal/playground/wasm
	gzip -nf $(WEB)/.out/engine.wasm
	mv $(WEB)/.out/engine.wasm.gz $(BUNDLE)/

static: page build
	mkdir -p dist/static
	bin/bicorn serve --html dist/static/index.html

test-page: page build
	@.ci/install z3 $(if $(CHROMIUM),,chromium) $(if $(FIREFOX),,firefox-esr)
	cd $(WEB) && npm test --silent

lint-page: $(WEB)/node_modules/.package-lock.json
	cd $(WEB) && npm run --silent lint
	GOOS=js GOARCH=wasm go vet ./cmd/internal/playground/wasm

# The extension for VS Code.
VSCODE := editors/vscode

.PHONY: extension lint-extension

extension: $(VSCODE)/node_modules/.package-lock.json
	mkdir -p dist
	cd $(VSCODE) && npm run --silent build && npm run --silent package -- ../../dist/bicorn.vsix

lint-extension: $(VSCODE)/node_modules/.package-lock.json
	cd $(VSCODE) && npm run --silent lint
