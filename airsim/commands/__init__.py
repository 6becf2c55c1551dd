"""How a command is declared, and the arguments that commands share."""
