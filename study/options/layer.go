package options

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/viper"

	"github.com/parsetune/parsetune/analysis/fault"
	"github.com/parsetune/parsetune/trainer/settings"
)

const variablePrefix = "PARSETUNE"

// EngineAuto is the "engine", in a flag or a variable, that leaves the choice to parsetune.
const EngineAuto = "auto"

// Layer gives the user's values. Flags, each "key=value", beat PARSETUNE_* variables, which beat file.
func Layer(file Values, flags []string) (Values, error) {
	layers := viper.New()
	layers.SetEnvPrefix(variablePrefix)
	layers.AutomaticEnv()
	for _, a := range file {
		layers.SetDefault(a.Key, a.Value)
	}
	var faults []error
	fromFlag := map[string]bool{}
	for _, flag := range flags {
		name, value, ok := strings.Cut(flag, "=")
		if !ok {
			faults = append(faults, &fault.Error{Cause: fmt.Sprintf("--set %q has no value", flag), Remedy: "write --set key=value"})
		} else if _, err := settings.Lookup(name); err != nil {
			faults = append(faults, err)
		} else {
			layers.Set(name, value)
			fromFlag[name] = true
		}
	}

	var values Values
	for _, key := range settings.Keys() {
		value := layers.GetString(key.Name)
		if !layers.IsSet(key.Name) || key.Name == "engine" && value == EngineAuto {
			continue
		}
		switch err := key.Check(value); {
		case err == nil:
			values = append(values, settings.Assignment{Key: key.Name, Value: value})
		case fromFlag[key.Name]:
			faults = append(faults, err)
		default: // the file was checked as it was read
			faults = append(faults, fault.At(err, variablePrefix+"_"+strings.ToUpper(key.Name), 0))
		}
	}
	return values, errors.Join(faults...)
}
