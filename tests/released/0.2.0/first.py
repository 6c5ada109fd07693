class First:
    def act(self, view):
        return view.legal_moves()[0]
