"""What to say of each trick that the learned filter names."""

from fakecoin.detect.base import Trick

TRICK_SENTENCES = {
    Trick.REACTING: "You are reacting to its guesses, by a rule.",
    Trick.PI_ODD_EVEN: "Those are the digits of π, odd and even.",
    Trick.PI_HIGH_LOW: "Those are the digits of π, high and low.",
    Trick.E_ODD_EVEN: "Those are the digits of e, odd and even.",
    Trick.E_HIGH_LOW: "Those are the digits of e, high and low.",
    Trick.ROOT_TWO_ODD_EVEN: "Those are the digits of √2, odd and even.",
    Trick.ROOT_TWO_HIGH_LOW: "Those are the digits of √2, high and low.",
    Trick.GOLDEN_ODD_EVEN: "Those are the digits of the golden ratio, odd and even.",
    Trick.GOLDEN_HIGH_LOW: "Those are the digits of the golden ratio, high and low.",
    Trick.COUNTING: "That is counting in binary.",
    Trick.SHIFT_REGISTER: "That is a shift register: each flip follows from a few earlier ones.",
    Trick.REPEAT: "Those are your own flips again, as they were or with the sides swapped.",
    Trick.BACKWARDS: "Those are your own flips, backwards.",
    Trick.EARLIER_RUN: "You played those flips before, as they are or with the sides swapped.",
    Trick.EARLIER_RUN_BACKWARDS: "Those are flips that you played before, backwards.",
}
