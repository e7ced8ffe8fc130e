// The frames that Python has sent: one for each prefix of the game, and a tree of what may follow.
class Frames {
  constructor() {
    this.clear();
  }

  clear() {
    this.flips = "";
    this.list = []; // list[n] is the frame after the first n of this.flips.
    this.tree = { root: "", frames: {} };
  }

  // Drops the frames that no longer fit these flips and takes what it can from the tree.
  follow(flips) {
    if (!flips.startsWith(this.flips)) {
      let shared = 0;
      while (flips[shared] === this.flips[shared]) shared++;
      this.list.length = Math.min(this.list.length, shared + 1);
    }
    this.flips = flips;
    const { root, frames } = this.tree;
    while (this.list.length <= flips.length && flips.startsWith(root)) {
      const frame = frames[flips.slice(root.length, this.list.length)];
      if (!frame) break;
      this.list.push(named(frame));
    }
  }

  // The player may have typed on or undone since the request left.
  accept(reply, request) {
    const current = this.flips;
    this.follow(request.game.flips);
    if (this.list.length >= request.have) {
      this.list = this.list.slice(0, request.have).concat(reply.frames.map(named));
    }
    this.tree = { root: request.game.flips, frames: reply.ahead };
    this.follow(current);
  }

  // How many keys of the tree are used up.
  get spent() {
    const covered = this.list.length > this.flips.length && this.flips.startsWith(this.tree.root);
    return covered ? this.flips.length - this.tree.root.length : Infinity;
  }
}

// In the order of game.opponents.Frame.
function named([headline, remark, detail, height, caughtAt, pFaker, trick]) {
  return { headline, remark, detail, height, caughtAt, pFaker, trick };
}
