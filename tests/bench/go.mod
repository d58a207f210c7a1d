module github.com/molt-engine/molt/tests/bench

go 1.26

require (
	github.com/mlange-42/arche v0.15.3
	github.com/mlange-42/ark v0.8.1
	github.com/molt-engine/molt v0.0.0
	github.com/yohamta/donburi v1.15.7
)

require (
	go.yaml.in/yaml/v4 v4.0.0 // indirect
	golang.org/x/image v0.45.0 // indirect
	golang.org/x/sys v0.47.0 // indirect
)

replace github.com/molt-engine/molt => ../..
