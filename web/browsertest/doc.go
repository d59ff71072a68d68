// Package browsertest tests gait play in Chromium, through real key and mouse events.
//
// It uses the browser that GAIT_BROWSER names, or else one on the PATH. Without
// a browser the tests skip, unless CI is set.
package browsertest
