package assets_test

import (
	"fmt"
	"testing/fstest"

	"github.com/molt-engine/molt/assets"
	"github.com/molt-engine/molt/scene"
)

type Prices struct{ Sword int }

var prices = assets.Loader[Prices]{Decode: assets.JSON[Prices]}

func ExampleLoader() {
	s := scene.NewRunner(scene.Options{Files: fstest.MapFS{"shop.json": {Data: []byte(`{"sword": 30}`)}}}).Scene()

	fmt.Println(prices.Get(s, assets.Path("shop.json")).Sword)
	// Output: 30
}
