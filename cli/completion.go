package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/gaitnet/gait/cli/internal/settings"
	"github.com/gaitnet/gait/internal/tools/build/tool"
)

// What a shell offers for a value.
var (
	anyFile    = cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault)
	anyFolder  = cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs)
	levelFiles = filesEnding("glb", "gltf", "obj", "png", "r16", "raw", "toml")
)

// operands complete a command's argument, by the word for it in the command's usage.
var operands = map[string]cobra.CompletionFunc{
	"DIR": anyFolder, "FILE": anyFile, "LEVEL": levelFiles, "MODEL": filesEnding("glb", "gltf"),
	"RECORDING": filesEnding("gaitplay"), "SCENARIO": filesEnding("toml"),
}

func filesEnding(extensions ...string) cobra.CompletionFunc {
	return cobra.FixedCompletions(extensions, cobra.ShellCompDirectiveFilterFileExt)
}

func oneOf(words ...string) cobra.CompletionFunc {
	return cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp)
}

// listOf completes the last item of a comma-separated list.
func listOf(words ...string) cobra.CompletionFunc {
	return func(_ *cobra.Command, _ []string, typed string) (offers []string, _ cobra.ShellCompDirective) {
		before := typed[:strings.LastIndexByte(typed, ',')+1]
		for _, word := range words {
			if !slices.Contains(strings.Split(before, ","), word) {
				offers = append(offers, before+word)
			}
		}
		return offers, cobra.ShellCompDirectiveNoFileComp
	}
}

// addHelp gives a root the commands help and completion, and tells the latter the values of arguments and flags.
func addHelp(root *cobra.Command, g *games) {
	root.InitDefaultHelpCmd()
	help, _, _ := root.Find([]string{"help"})
	help.Example = "  gait help serve\n  gait help level check"

	root.CompletionOptions.SetDefaultShellCompDirective(cobra.ShellCompDirectiveNoFileComp)
	root.InitDefaultCompletionCmd()
	completion, _, _ := root.Find([]string{"completion"})
	completion.Short, completion.Example = "Print a shell's script for completing commands", "  source <(gait completion bash)"
	for _, shell := range completion.Commands() {
		shell.Example = map[string]string{
			"bash":       "  source <(gait completion bash)",
			"zsh":        "  source <(gait completion zsh)",
			"fish":       "  gait completion fish | source",
			"powershell": "  gait completion powershell | Out-String | Invoke-Expression",
		}[shell.Name()]
	}

	var targets []string
	for _, target := range tool.Released {
		targets = append(targets, target.String())
	}
	completeValues(root, map[string]cobra.CompletionFunc{
		gameFlag: oneOf(g.names()...), "target": oneOf(targets...), "transport": oneOf("ws", "udp", "wt"), "up": oneOf("y", "z"),
		"config": filesEnding("toml"), "level": levelFiles, "navmesh": levelFiles,
	})
}

func completeValues(cmd *cobra.Command, byFlag map[string]cobra.CompletionFunc) {
	if words := strings.Fields(cmd.Use); len(words) > 1 && cmd.ValidArgsFunction == nil {
		if complete := operands[strings.Trim(words[1], "[]")]; complete != nil {
			cmd.ValidArgsFunction = func(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
				if len(args) > 0 {
					return nil, cobra.ShellCompDirectiveNoFileComp
				}
				return complete(cmd, args, typed)
			}
		}
	}
	cmd.LocalFlags().VisitAll(func(f *pflag.Flag) {
		if complete := flagValues(f, byFlag); complete != nil {
			_ = cmd.RegisterFlagCompletionFunc(f.Name, complete) // It fails only for a flag that has one.
		}
	})
	for _, sub := range cmd.Commands() {
		completeValues(sub, byFlag)
	}
}

func flagValues(f *pflag.Flag, byFlag map[string]cobra.CompletionFunc) cobra.CompletionFunc {
	value, _ := pflag.UnquoteUsage(f)
	switch choices := f.Annotations[settings.Choices]; {
	case byFlag[f.Name] != nil:
		return byFlag[f.Name]
	case len(choices) > 0 && f.Value.Type() == "slice":
		return listOf(choices...)
	case len(choices) > 0:
		return oneOf(choices...)
	case value == "file" || value == "files":
		return anyFile
	case value == "folder":
		return anyFolder
	}
	return nil
}
