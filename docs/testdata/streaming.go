package given

func draw([]level.Triangle, []level.Heightfield)
func download(level.Hash) ([]byte, error)
