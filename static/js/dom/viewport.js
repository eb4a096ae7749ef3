/** Return the last rendered element whose top is above `y`, in pixels from the viewport's top. */
export function findLastAbove(elements, y) {
  return elements.findLast((element) => {
    const { top, height } = element.getBoundingClientRect();
    return height > 0 && top < y;
  });
}

/** Return the element being read: the last one that starts in or above the viewport's top fifth. */
export const findCurrentElement = (elements) =>
  findLastAbove(elements, Math.max(110, innerHeight / 5));
