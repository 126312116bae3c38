package config

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var names = Names{
	Rules:  []string{"reentrancy", "bad-randomness", "intent-fee", "intent-mint"},
	Models: []string{"qnn", "vqc"},
}

const sample = `version = 1
model = "vqc"
solc = "0.8.30"
remappings = ['oz/=lib\oz/']
include = ["./src/", "tools/*.sol"]
exclude = ['src\legacy', "*Mock.sol"]

[rules]
reentrancy = "error"
intent-fee = "warning"
"intent-*" = "off"
`

var inOtherCase = strings.NewReplacer(
	"version", "Version", `model = "vqc"`, `MODEL = "VQC"`, `"0.8`, `"V0.8`, "exclude", "Exclude", "[rules]", "[Rules]",
	`reentrancy = "error"`, `Reentrancy = "Error "`, "intent-fee", "INTENT-FEE", `"intent-*" = "off"`, `"Intent-*" = "OFF"`,
)

func TestParseReadsEverySettingHoweverTheFileWasSaved(t *testing.T) {
	for _, text := range []string{sample, "\ufeff" + sample, strings.ReplaceAll(sample, "\n", "\r\n"), inOtherCase.Replace(sample)} {
		got, faults := Parse("root", text, names)
		if faults != nil {
			t.Fatalf("got %+v with faults %v", got, faults)
		}
		want := &Config{
			Dir: "root", Model: "vqc", Solc: "0.8.30", Remappings: []string{"oz/=" + filepath.Join("root", "lib", "oz")},
			Include: []string{"src", "tools/*.sol"}, Exclude: []string{"src/legacy", "**/*Mock.sol"},
			Levels: map[string]string{"reentrancy": "error", "intent-fee": "warning", "intent-mint": Off},
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Error(diff)
		}
	}
}

func TestPatterns(t *testing.T) {
	config, _ := Parse("root", sample, names)
	for file, want := range map[string]bool{
		"src/A.sol": true, "src/deep/A.sol": true, "tools/A.sol": true, "src/legacy2/A.sol": true,
		"tools/deep/A.sol": false, "srcs/A.sol": false, "src/legacy/x/A.sol": false, "src/deep/AMock.sol": false,
	} {
		path := filepath.Join("root", file)
		if got := config.Includes(path) && !config.Excludes(path); got != want {
			t.Errorf("%s: selected = %v, want %v", file, got, want)
		}
	}
	want := []string{filepath.Join("root", "src"), filepath.Join("root", "tools")}
	if diff := cmp.Diff(want, config.IncludeRoots()); diff != "" {
		t.Error(diff)
	}
}

func TestFaultsNameTheLineAndTheCure(t *testing.T) {
	for _, test := range []struct {
		text, want string
		line       int
	}{
		{"\n\nexlude = []", "unknown key `exlude`; did you mean `exclude`?", 3},
		{"Exclude = []\nexclude = []", "are the same key", 1},
		{"[Rules]\n\nReentrency = 'off'", "did you mean `reentrancy`?", 3},
		{"\n[rule]\nreentrancy = 'off'", "did you mean `rules`?", 2},
		{"[rules]\n\nreentrency = 'off'", "did you mean `reentrancy`?", 3},
		{"\nrules = { randomness = 'off' }", "did you mean `bad-randomness`?", 2},
		{"[rules]\nreentrancy = 'warn'", `did you mean "warning"?`, 2},
		{"[rules]\nreentrancy = false", `must be one of "off"`, 2},
		{"[rules]\nexclude = []", "move it above [rules]", 2},
		{"reentrancy = 'off'", "move it under [rules]", 1},
		{"model = 'qn'", `did you mean "qnn"?`, 1},
		{"solc = '^0.8.0'", "one release", 1},
		{"version = 2", "must be 1", 1},
		{"version = []", "must be 1", 1},
		{"exclude = 'src'", "list of strings", 1},
		{"exclude = ['src/[']", "not a valid pattern", 1},
		{"exclude = ['../x']", "inside it", 1},
		{"remappings = ['oz']", "must have the form", 1},
		{"\nmodel = qnn", "invalid TOML", 2},
		{"model = 'qnn'\nmodel = 'vqc'", "invalid TOML", 2},
		{"\xff\xfem\x00", "UTF-8", 0},
	} {
		_, faults := Parse("root", test.text, names)
		if len(faults) != 1 || faults[0].Line != test.line || !strings.Contains(faults[0].Message, test.want) {
			t.Errorf("%q: got %v, want %q on line %d", test.text, faults, test.want, test.line)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(sample)
	f.Fuzz(func(t *testing.T, text string) {
		_, faults := Parse("root", text, names)
		for _, fault := range faults {
			if fault.Line > strings.Count(text, "\n")+1 {
				t.Errorf("%v lies past the end", fault)
			}
		}
	})
}
