// Package cookbook is the recipes of docs/cookbook.md. Each is a plugin in a file of its own, to copy into a game.
package cookbook
