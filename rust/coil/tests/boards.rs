use soldermask_coil::Direction::{Down, Left, Right};
use soldermask_coil::{Board, BoardError, Direction, Fault, Solution, generate, play, validate};

#[test]
fn the_validator_says_where_a_solution_goes_wrong() {
    let board = Board::from_cells(3, 2, "X.....").unwrap();
    let check =
        |x, y, slides: &[Direction]| validate(&board, &Solution { x, y, slides: slides.to_vec() });
    assert_eq!(check(1, 0, &[Right, Down, Left]), Ok(()));
    assert_eq!(check(0, 0, &[]), Err(Fault::Start { x: 0, y: 0 }));
    assert_eq!(check(3, 0, &[]), Err(Fault::Start { x: 3, y: 0 }));
    let blocked = Fault::Blocked { slide: 2, direction: Left, x: 2, y: 0 };
    assert_eq!(check(1, 0, &[Right, Left]), Err(blocked));
    assert_eq!(check(1, 0, &[Right, Down]), Err(Fault::Unvisited { count: 2, x: 0, y: 1 }));
}

#[test]
fn a_malformed_board_is_refused() {
    assert_eq!(Board::from_cells(0, 1, ""), Err(BoardError::Size(0, 1)));
    assert_eq!(Board::from_cells(2, 1, "."), Err(BoardError::Length { expected: 2, found: 1 }));
    assert_eq!(Board::from_cells(2, 1, ".#"), Err(BoardError::Cell(1)));
}

#[test]
fn generated_boards_of_every_shape_come_with_a_valid_solution() {
    let small = (1..=12).flat_map(|width| (1..=12).map(move |height| (width, height)));
    for (width, height) in small.chain([(3000, 3), (2, 3000), (150, 150)]) {
        for seed in 0..10 {
            let made = generate(width, height, seed, None).unwrap();
            assert_eq!(validate(&made.board, &made.solution), Ok(()), "{}", made.board);
        }
    }
}

#[test]
fn generated_boards_are_as_open_as_real_levels_and_have_their_span() {
    for (seed, span) in (0..).zip([1, 2, 5, 40, 118]) {
        let made = generate(60, 60, seed, Some(span)).unwrap();
        let share = made.board.open_cells() as f64 / 3600.0;
        assert!((0.64..0.70).contains(&share), "{share}");
        let Solution { x, y, slides } = made.solution;
        let (mut across, mut down) = (0, 0);
        let played = play(&made.board, (x, y), &slides, false, |direction, cells| {
            across += direction.offset().0 * cells as isize;
            down += direction.offset().1 * cells as isize;
        });
        assert_eq!((played, across.unsigned_abs() + down.unsigned_abs()), (Ok(()), span));
    }
}
