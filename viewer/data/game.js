// The game's constants, as common/public/ and common/base/ids.h have them.

export const KINDS = ["player", "officer", "pedestrian", "car", "police car"];
export const Kind = { PLAYER: 0, OFFICER: 1, PEDESTRIAN: 2, CAR: 3, POLICE_CAR: 4 };
export const Flag = { DOWN: 1, CIVILIAN: 2, PUNCTURED: 4, SIREN: 8, TUNED: 16, OCCUPIED: 32, IN_GARAGE: 64 };
export const BRIEF_SEES = 2;
export const PROFILE_LEAVE = 4;
export const ROAD_PAVEMENT = 2;
export const PAVEMENT_WIDTH = 1.5;
export const CAR_HALF_LENGTH = 2.25;
export const CAR_HALF_WIDTH = 0.9;
export const MOST_STARS = 8;

/**
 * For a player's body, their number.
 * @param {number} id
 */
export function slotOf(id) {
    return (id >>> 9) & 0xfffff;
}

/** @param {{kind: number}} body */
export function isCar(body) {
    return body.kind >= Kind.CAR;
}

/** @param {{kind: number, link: number}} body */
export function isAboard(body) {
    return !isCar(body) && body.link !== 0;
}
