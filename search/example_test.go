package search_test

import (
	"fmt"
	"log"
	"math"
	"os"
	"path/filepath"
	"strconv"

	"github.com/parsetune/parsetune/search"
	"github.com/parsetune/parsetune/storage"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Panic(err)
	}
	return value
}

func number(point search.Point, name string) float64 {
	return must(strconv.ParseFloat(point[name], 64))
}

func Example() {
	folder := must(os.MkdirTemp("", "search"))
	defer os.RemoveAll(folder)
	store := must(storage.Open(filepath.Join(folder, "study.db")))
	defer store.Close()

	tea := must(search.Open(store, "tea", search.Options{
		Space: search.Space{
			search.Int("minutes", 1, 7, 1),
			search.Choice("leaf", "black", "green"),
			search.Float("milk", 0, 0.5).When(func(p search.Point) bool { return p["leaf"] == "black" }),
		},
		First: search.Point{"minutes": "6", "leaf": "black", "milk": "0.1"},
	}))
	for range 15 {
		trial := must(tea.Ask())
		taste := -math.Pow(number(trial.Point, "minutes")-3, 2)
		if trial.Point["leaf"] == "green" {
			taste += 3
		}
		if err := tea.Tell(trial, search.Outcome{State: search.Complete, Value: taste}); err != nil {
			log.Panic(err)
		}
	}
	fmt.Println(must(tea.Best()).Point)
	// Output: map[leaf:green minutes:3]
}
