package main

import (
	"strings"

	"github.com/spf13/cobra"

	"fixvenue/config"
)

// keyFlag is a flag that stands for a key of the configuration file. The venue checks its value, as it would the file's.
type keyFlag struct {
	name, key, usage string // a key such as auto_halt.move is under another
	choices          []string
}

type keyFlags []keyFlag

func (flags keyFlags) addTo(cmd *cobra.Command) {
	for _, f := range flags {
		usage := f.usage
		if f.choices != nil {
			usage += ": " + strings.Join(f.choices, ", ")
		}
		cmd.Flags().String(f.name, "", usage)
		completeFlag(cmd, f.name, cobra.FixedCompletions(f.choices, cobra.ShellCompDirectiveNoFileComp))
	}
}

// given returns the keys under a prefix whose flags were given.
func (flags keyFlags) given(cmd *cobra.Command, prefix string) config.Keys {
	keys := config.Keys{}
	for _, f := range flags {
		key, under := strings.CutPrefix(f.key, prefix)
		if !under || !cmd.Flag(f.name).Changed {
			continue
		}
		if parent, _, nested := strings.Cut(key, "."); nested {
			keys[parent] = config.JSON(flags.given(cmd, prefix+parent+"."))
		} else {
			keys[key] = config.JSON(flagText(cmd, f.name))
		}
	}
	return keys
}
