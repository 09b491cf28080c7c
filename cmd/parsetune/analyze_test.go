package main

import (
	"bytes"
	"encoding/json"
	"io"
	"os"
	"strconv"
	"strings"
	"testing"
)

// The table was computed by another program, from the definitions in docs/input.md.
func TestAnalyzeReproducesTheSharedFigures(t *testing.T) {
	const data = "../../../shared/data/"
	table, err := os.ReadFile(data + "expected.tsv")
	if err != nil {
		t.Skip("needs ../shared/data")
	}
	rows := strings.Split(strings.TrimSpace(string(table)), "\n")
	keys := strings.Split(strings.ReplaceAll(rows[0], "nonproj_", "nonprojective_"), "\t")
	for _, row := range rows[1:] {
		cells := strings.Split(row, "\t")
		args := []string{"--json", data + cells[0]}
		if strings.Contains(cells[0], "basque") {
			args = append(args, "--encoding", "latin1")
		}
		var out bytes.Buffer
		cmd := newAnalyzeCommand()
		cmd.SetArgs(args)
		cmd.SetOut(&out)
		cmd.SetErr(io.Discard)
		if err := cmd.Execute(); err != nil {
			t.Fatal(err)
		}
		got := map[string]json.RawMessage{"cyclic_trees": []byte("0")} // a cycle would have been refused
		if err := json.Unmarshal(out.Bytes(), &got); err != nil {
			t.Fatal(err)
		}
		for i := 1; i < len(keys); i++ {
			value, err := strconv.ParseFloat(string(got[keys[i]]), 64)
			_, decimals, _ := strings.Cut(cells[i], ".")
			if err != nil || strconv.FormatFloat(value, 'f', len(decimals), 64) != cells[i] {
				t.Errorf("%s: %s is %s, want %s", cells[0], keys[i], got[keys[i]], cells[i])
			}
		}
	}
}
