return require('keepline.adapters.codecompanion')
